# Prometheus alert rules for any number of Orrery clusters, each told apart by its namespace and job.
# docs/runbook.md says what to do about each, and alerts-test.yaml tests them.
groups:
  - name: orrery
    rules:
      - alert: OrreryNodeDown
        expr: up == 0 and on (namespace, job, instance) last_over_time(orrery_ready[1h])
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer its scrapes"
      - alert: OrreryCannotHost
        expr: orrery_cannot_host == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot host singletons or entities"
      - alert: OrreryUnitsVacant
        expr: max by (namespace, job) (orrery_leases_vacant) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} has singletons or shards with no holder"
      - alert: OrreryUnitsSuspended
        expr: sum by (namespace, job, type) (orrery_units_suspended) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Units of {{ $labels.type }} in {{ $labels.job }} are suspended"
      - alert: OrreryUnitStuck
        expr: orrery_units_stuck > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A singleton or shard on {{ $labels.instance }} can neither serve nor move"
      - alert: OrreryServiceStuck
        expr: orrery_services_stuck > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A handler on {{ $labels.instance }} is stuck"
      - alert: OrreryJournalDown
        expr: orrery_journal_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot use its journal"
      - alert: OrreryProjectionFailing
        expr: max by (namespace, job, projection) (orrery_projection_failing) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The projection {{ $labels.projection }} of {{ $labels.job }} is held up by an event"
      - alert: OrreryCallsFailing
        expr: |-
          sum by (namespace, job) (rate(orrery_calls_total{outcome="failed"}[5m]))
            > 0.05 * sum by (namespace, job) (rate(orrery_calls_total[5m]))
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Over 5% of the calls in {{ $labels.job }} fail"
      - alert: OrreryNodeUnready
        expr: orrery_ready == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has been unready for ten minutes"
      - alert: OrreryLinkDown
        expr: orrery_links_down > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has no link to some member"
      - alert: OrreryVoterAbsent
        expr: max by (namespace, job) (orrery_voters_absent) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} lacks a voter"
      - alert: OrreryArbiterFailing
        expr: orrery_arbiter_failing == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot use the arbiter"
      - alert: OrreryTakeOverSlow
        expr: |-
          sum by (namespace, job, type) (increase(orrery_takeover_seconds_count[15m]))
            - sum by (namespace, job, type) (increase(orrery_takeover_seconds_bucket{le=~"30(\\.0)?"}[15m])) > 0.5
        labels: {severity: warning}
        annotations:
          summary: "A take-over of {{ $labels.type }} in {{ $labels.job }} took over 30 s"
      - alert: OrreryRestartLoop
        expr: sum by (namespace, job, type) (increase(orrery_restarts_total[5m])) > 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Services of type {{ $labels.type }} in {{ $labels.job }} keep restarting"
      - alert: OrreryCallsSlow
        expr: |-
          sum by (namespace, job, type) (rate(orrery_call_seconds_bucket{le=~"1(\\.0)?"}[5m]))
            < 0.95 * sum by (namespace, job, type) (rate(orrery_call_seconds_count[5m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 5% of the calls to {{ $labels.type }} in {{ $labels.job }} take over 1 s"
      - alert: OrreryMailboxSlow
        expr: |-
          sum by (namespace, job, type) (rate(orrery_mailbox_wait_seconds_bucket{le=~"5(\\.0)?"}[5m]))
            < 0.5 * sum by (namespace, job, type) (rate(orrery_mailbox_wait_seconds_count[5m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Messages for {{ $labels.type }} in {{ $labels.job }} wait over 5 s in the mailbox"
      - alert: OrreryDeadLetters
        expr: sum by (namespace, job, reason) (rate(orrery_dead_letters_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} keeps losing messages: {{ $labels.reason }}"
      - alert: OrreryBuffersFull
        expr: sum without (use) (orrery_buffer_bytes) > 0.8 * orrery_buffer_limit_bytes
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The buffers of {{ $labels.instance }} are nearly full"
      - alert: OrreryProjectionLagging
        expr: max by (namespace, job, projection) (orrery_projection_lag) > 10000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The projection {{ $labels.projection }} of {{ $labels.job }} is far behind"
      - alert: OrreryMessagesParked
        expr: max by (namespace, job) (orrery_parked_messages) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} has durable messages that are parked"
      - alert: OrreryCertificateExpiring
        expr: orrery_tls_expiry_timestamp_seconds - time() < 7 * 24 * 3600
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.certificate }} certificate of {{ $labels.instance }} expires within a week"
