# The StatefulSet, with its fixed list of voters.
workload=statefulset/orrery

step "StatefulSet: three pods form one cluster, and messages cross pods"
apply base
one_cluster_of 3
start_client steady node 3600
goes_on steady
expect_no_failure steady

step "Scaling to five and back, under load"
scale 5
scale 3
expect_no_failure steady

step "A rolling restart, under load"
roll
one_cluster_of 3
expect_no_failure steady
k delete pod steady >/dev/null

step "A roll that begins while a pod is missing can take the majority, and hosting resumes unaided"
force_delete orrery-0
roll
one_cluster_of 3
start_client after node 3600
goes_on after
expect_no_failure after
k delete pod after >/dev/null

step "The bank, with PostgreSQL and mutual TLS"
k delete $workload --cascade=foreground >/dev/null
create_secrets
apply overlays/tls '' --dry-run=server
apply overlays/bank tls
one_cluster_of 3
k logs orrery-0 | grep 'mutual TLS' >/dev/null || fail "orrery-0 does not say that its bus uses mutual TLS"

step "Transfers, while a pod is force-deleted"
start_client teller bank 3600
force_delete orrery-1
await 60 "orrery-1 is back" k get pod orrery-1
k wait --for condition=Ready pod/orrery-1 --timeout 240s >/dev/null
one_cluster_of 3
goes_on teller
expect_right_books teller
