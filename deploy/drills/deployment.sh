# The bank as a Deployment, with a Lease as its arbiter and with mutual TLS.
workload=deployment/orrery

# The bank's client repeats a request that fails, and counts that.
mark_repeats() { repeats=$(count teller repeated); }
expect_no_repeats() {
  goes_on teller
  [ "$(count teller repeated)" = "$repeats" ] || fail "requests failed: $(k logs teller | grep -v '^ok=' | tail)"
  step "  $(tally teller)"
}
is_gone() { ! k get lease orrery -o 'jsonpath={.metadata.annotations}' | grep -E "$1"; }

step "Deployment: one pod hosts by itself"
create_secrets
apply deployment 'bank tls' --dry-run=server
# The drill does the scaling. The autoscaler has its turn in the part for Helm.
sed -i.old /autoscaler/d "$work/kubernetes/deployment/kustomization.yaml"
apply deployment 'bank tls'
one_cluster_of 1
start_client teller bank 3600
goes_on teller
mark_repeats

for replicas in 5 1; do
  step "Scaling to $replicas, under load"
  scale $replicas
  expect_no_repeats
done

step "Scaling to none, and then to three on new addresses"
scale 0
scale 3
goes_on teller
mark_repeats

step "A rolling restart, under load"
roll
one_cluster_of 3
expect_no_repeats

step "Two of three pods are force-deleted"
read -r first second _ <<<"$(pods) "
force_delete "$first" "$second"
await 120 "the lost pods vote no more" is_gone "$first|$second"
one_cluster_of 3
goes_on teller
expect_right_books teller
