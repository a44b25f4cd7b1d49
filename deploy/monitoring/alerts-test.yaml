# promtool test rules alerts-test.yaml
# Each alert has the job "ill", which raises it, and the job "well", which comes close and does not.
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="ill",instance="n1"}', values: 1x4 0x20}
      - {series: 'orrery_ready{job="ill",instance="n1"}', values: 1x4}
      - {series: 'up{job="well",instance="n1"}', values: 0x25}
    alert_rule_test:
      - alertname: OrreryNodeDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, job: ill, instance: n1}
            exp_annotations: {summary: "n1 does not answer its scrapes"}
  - interval: 1m
    input_series:
      - {series: 'orrery_cannot_host{job="ill",instance="n1"}', values: 0x4 1x20}
      - {series: 'orrery_cannot_host{job="well",instance="n1"}', values: 0x9 1 0x15}
    alert_rule_test:
      - alertname: OrreryCannotHost
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: ill, instance: n1}
            exp_annotations: {summary: "n1 cannot host singletons or entities"}
  - interval: 1m
    input_series:
      - {series: 'orrery_leases_vacant{job="ill",instance="n1"}', values: 0x4 1x20}
      - {series: 'orrery_leases_vacant{job="well",instance="n1"}', values: 0x9 1 0x15}
    alert_rule_test:
      - alertname: OrreryUnitsVacant
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: ill}
            exp_annotations: {summary: "ill has singletons or shards with no holder"}
  - interval: 1m
    input_series:
      - {series: 'orrery_units_suspended{job="ill",instance="n1",type="cart"}', values: 0x4 1x20}
      - {series: 'orrery_units_suspended{job="well",instance="n1",type="cart"}', values: 0x9 1 0x15}
    alert_rule_test:
      - alertname: OrreryUnitsSuspended
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: ill, type: cart}
            exp_annotations: {summary: "Units of cart in ill are suspended"}
  - interval: 1m
    input_series:
      - {series: 'orrery_units_stuck{job="ill",instance="n1"}', values: 0x4 1x20}
      - {series: 'orrery_units_stuck{job="well",instance="n1"}', values: 0x9 1 0x15}
    alert_rule_test:
      - alertname: OrreryUnitStuck
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: ill, instance: n1}
            exp_annotations: {summary: "A singleton or shard on n1 can neither serve nor move"}
  - interval: 1m
    input_series:
      - {series: 'orrery_services_stuck{job="ill",instance="n1"}', values: 0x4 1x20}
      - {series: 'orrery_services_stuck{job="well",instance="n1"}', values: 0x9 1 0x15}
    alert_rule_test:
      - alertname: OrreryServiceStuck
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: ill, instance: n1}
            exp_annotations: {summary: "A handler on n1 is stuck"}
  - interval: 1m
    input_series:
      - {series: 'orrery_journal_up{job="ill",instance="n1"}', values: 1x4 0x20}
      - {series: 'orrery_journal_up{job="well",instance="n1"}', values: 1x9 0 1x15}
    alert_rule_test:
      - alertname: OrreryJournalDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, job: ill, instance: n1}
            exp_annotations: {summary: "n1 cannot use its journal"}
  - interval: 1m
    input_series:
      - {series: 'orrery_projection_failing{job="ill",instance="n1",projection="sales"}', values: 0x4 1x20}
      - {series: 'orrery_projection_failing{job="well",instance="n1",projection="sales"}', values: 0x9 1 0x15}
    alert_rule_test:
      - alertname: OrreryProjectionFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, job: ill, projection: sales}
            exp_annotations: {summary: "The projection sales of ill is held up by an event"}
  - interval: 1m
    input_series:
      - {series: 'orrery_calls_total{job="ill",instance="n1",outcome="failed"}', values: 0+10x25}
      - {series: 'orrery_calls_total{job="ill",instance="n1",outcome="answered"}', values: 0+100x25}
      - {series: 'orrery_calls_total{job="well",instance="n1",outcome="failed"}', values: 0+1x25}
      - {series: 'orrery_calls_total{job="well",instance="n1",outcome="answered"}', values: 0+100x25}
    alert_rule_test:
      - alertname: OrreryCallsFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, job: ill}
            exp_annotations: {summary: "Over 5% of the calls in ill fail"}
  - interval: 1m
    input_series:
      - {series: 'orrery_ready{job="ill",instance="n1"}', values: 1x2 0x22}
      - {series: 'orrery_ready{job="well",instance="n1"}', values: 1x9 0x15}
    alert_rule_test:
      - alertname: OrreryNodeUnready
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, instance: n1}
            exp_annotations: {summary: "n1 has been unready for ten minutes"}
  - interval: 1m
    input_series:
      - {series: 'orrery_links_down{job="ill",instance="n1"}', values: 0x4 1x20}
      - {series: 'orrery_links_down{job="well",instance="n1"}', values: 0x9 1 0x15}
    alert_rule_test:
      - alertname: OrreryLinkDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, instance: n1}
            exp_annotations: {summary: "n1 has no link to some member"}
  - interval: 1m
    input_series:
      - {series: 'orrery_voters_absent{job="ill",instance="n1"}', values: 0x4 1x20}
      - {series: 'orrery_voters_absent{job="well",instance="n1"}', values: 0x9 1 0x15}
    alert_rule_test:
      - alertname: OrreryVoterAbsent
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill}
            exp_annotations: {summary: "ill lacks a voter"}
  - interval: 1m
    input_series:
      - {series: 'orrery_arbiter_failing{job="ill",instance="n1"}', values: 0x4 1x20}
      - {series: 'orrery_arbiter_failing{job="well",instance="n1"}', values: 0x9 1 0x15}
    alert_rule_test:
      - alertname: OrreryArbiterFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, instance: n1}
            exp_annotations: {summary: "n1 cannot use the arbiter"}
  - interval: 1m
    input_series:
      - {series: 'orrery_takeover_seconds_count{job="ill",instance="n1",type="cart"}', values: 0x9 3x15}
      - {series: 'orrery_takeover_seconds_bucket{job="ill",instance="n1",type="cart",le="30.0"}', values: 0x9 2x15}
      - {series: 'orrery_takeover_seconds_count{job="well",instance="n1",type="cart"}', values: 0x9 3x15}
      - {series: 'orrery_takeover_seconds_bucket{job="well",instance="n1",type="cart",le="30.0"}', values: 0x9 3x15}
    alert_rule_test:
      - alertname: OrreryTakeOverSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, type: cart}
            exp_annotations: {summary: "A take-over of cart in ill took over 30 s"}
  - interval: 1m
    input_series:
      - {series: 'orrery_restarts_total{job="ill",instance="n1",type="cart"}', values: 0+5x25}
      - {series: 'orrery_restarts_total{job="well",instance="n1",type="cart"}', values: 0+1x25}
    alert_rule_test:
      - alertname: OrreryRestartLoop
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, type: cart}
            exp_annotations: {summary: "Services of type cart in ill keep restarting"}
  - interval: 1m
    input_series:
      - {series: 'orrery_call_seconds_count{job="ill",instance="n1",type="cart"}', values: 0+100x25}
      - {series: 'orrery_call_seconds_bucket{job="ill",instance="n1",type="cart",le="1.0"}', values: 0+90x25}
      - {series: 'orrery_call_seconds_count{job="well",instance="n1",type="cart"}', values: 0+100x25}
      - {series: 'orrery_call_seconds_bucket{job="well",instance="n1",type="cart",le="1.0"}', values: 0+99x25}
    alert_rule_test:
      - alertname: OrreryCallsSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, type: cart}
            exp_annotations: {summary: "Over 5% of the calls to cart in ill take over 1 s"}
  - interval: 1m
    input_series:
      - {series: 'orrery_mailbox_wait_seconds_count{job="ill",instance="n1",type="cart"}', values: 0+100x25}
      - {series: 'orrery_mailbox_wait_seconds_bucket{job="ill",instance="n1",type="cart",le="5.0"}', values: 0+20x25}
      - {series: 'orrery_mailbox_wait_seconds_count{job="well",instance="n1",type="cart"}', values: 0+100x25}
      - {series: 'orrery_mailbox_wait_seconds_bucket{job="well",instance="n1",type="cart",le="5.0"}', values: 0+90x25}
    alert_rule_test:
      - alertname: OrreryMailboxSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, type: cart}
            exp_annotations: {summary: "Messages for cart in ill wait over 5 s in the mailbox"}
  - interval: 1m
    input_series:
      - {series: 'orrery_dead_letters_total{job="ill",instance="n1",reason="stopped"}', values: 0+1x25}
      - {series: 'orrery_dead_letters_total{job="well",instance="n1",reason="stopped"}', values: 0x9 500x15}
    alert_rule_test:
      - alertname: OrreryDeadLetters
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, reason: stopped}
            exp_annotations: {summary: "ill keeps losing messages: stopped"}
  - interval: 1m
    input_series:
      - {series: 'orrery_buffer_bytes{job="ill",instance="n1",use="links"}', values: 50x25}
      - {series: 'orrery_buffer_bytes{job="ill",instance="n1",use="names"}', values: 40x25}
      - {series: 'orrery_buffer_limit_bytes{job="ill",instance="n1"}', values: 100x25}
      - {series: 'orrery_buffer_bytes{job="well",instance="n1",use="links"}', values: 50x25}
      - {series: 'orrery_buffer_limit_bytes{job="well",instance="n1"}', values: 100x25}
    alert_rule_test:
      - alertname: OrreryBuffersFull
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, instance: n1}
            exp_annotations: {summary: "The buffers of n1 are nearly full"}
  - interval: 1m
    input_series:
      - {series: 'orrery_projection_lag{job="ill",instance="n1",projection="sales"}', values: 20000x25}
      - {series: 'orrery_projection_lag{job="well",instance="n1",projection="sales"}', values: 20000x5 10x19}
    alert_rule_test:
      - alertname: OrreryProjectionLagging
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, projection: sales}
            exp_annotations: {summary: "The projection sales of ill is far behind"}
  - interval: 1m
    input_series:
      - {series: 'orrery_parked_messages{job="ill",instance="n1"}', values: 0x4 1x20}
      - {series: 'orrery_parked_messages{job="well",instance="n1"}', values: 0x9 1 0x15}
    alert_rule_test:
      - alertname: OrreryMessagesParked
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill}
            exp_annotations: {summary: "ill has durable messages that are parked"}
  - interval: 1m
    input_series:
      - {series: 'orrery_tls_expiry_timestamp_seconds{job="ill",instance="n1",certificate="bus"}', values: 500000x25}
      - {series: 'orrery_tls_expiry_timestamp_seconds{job="well",instance="n1",certificate="bus"}', values: 700000x25}
    alert_rule_test:
      - alertname: OrreryCertificateExpiring
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, instance: n1, certificate: bus}
            exp_annotations: {summary: "The bus certificate of n1 expires within a week"}
