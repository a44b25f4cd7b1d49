# The node example from the chart.
workload=deployment/orrery

h() { helm --kube-context "$context" --namespace "$namespace" "$@" >/dev/null; }
release() {
  h "$1" orrery "$deploy/helm/orrery" --set 'args={node},tls.enabled=true' \
    --set-string "image.repository=${image%:*},image.tag=${image##*:}" "${@:2}"
}
rolled_out() {
  k rollout status $workload --timeout 400s >/dev/null
  one_cluster_of "$1"
}
expect_workers() {
  local pod
  for pod in $(pods); do
    k exec "$pod" -- java -XX:TieredStopAtLevel=1 -jar /app/app.jar node --check >"$work/settings"
    grep -qx "orrery.node.workers = $1" "$work/settings" || fail "$pod has not got $1 workers"
  done
}
autoscaled=(--set autoscaling.enabled=true,autoscaling.minReplicas=2,autoscaling.maxReplicas=2)

step "Helm: install, and the autoscaler adds a second pod"
create_secrets
release install "${autoscaled[@]}" --set-string 'config=orrery.node.workers = 2'
one_cluster_of 2
start_client steady node 3600
goes_on steady

step "An upgrade, under load"
release upgrade "${autoscaled[@]}" --set-string 'config=orrery.node.workers = 3'
rolled_out 2
expect_workers 3
expect_no_failure steady

step "A rollback, under load"
h rollback orrery 1
rolled_out 2
expect_workers 2
expect_no_failure steady
k delete pod steady >/dev/null

step "Installed anew, with PostgreSQL as the arbiter"
h uninstall orrery
await 120 "the pods have gone" has_ready 0
k delete lease orrery >/dev/null
sed "s|image: postgres:17|image: \"$postgres_image\"|" "$deploy/kubernetes/components/bank/postgres.yaml" |
  k apply -f - >/dev/null
k create secret generic database --from-file="$work/password" --from-literal=user=bank \
  --from-literal=url=jdbc:postgresql://postgres/postgres >/dev/null
release install --set arbiter=database,database.secret=database,replicas=2
one_cluster_of 2
start_client after node 3600
goes_on after
expect_no_failure after
! k get lease orrery >/dev/null 2>&1 || fail "the pods use a Lease"
