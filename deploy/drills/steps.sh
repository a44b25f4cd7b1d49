# What the parts of deploy/drill share.

k() { kubectl --context "$context" --namespace "$namespace" "$@"; }
step() { printf '%4ds  %s\n' $SECONDS "$*"; }

# enter NAMESPACE makes it and a folder to work in, both until this shell ends.
enter() {
  namespace=$1 work=$(mktemp -d)
  k create namespace "$namespace" >/dev/null
  trap clean_up EXIT
  k label namespace "$namespace" pod-security.kubernetes.io/{enforce,warn}=restricted >/dev/null
  cp -r "$deploy/kubernetes" "$work/"
}

clean_up() {
  local status=$?
  if [ $status != 0 ]; then
    k get pods -o wide || true
    for pod in $(k get pods -o name); do echo "--- $pod"; k logs --tail 15 "$pod" || true; done
  fi >&2
  rm -rf "$work"
  [ -n "$keep" ] || k delete namespace "$namespace" --wait=false >/dev/null 2>&1
  exit $status
}

# await SECONDS WHAT COMMAND...
await() {
  local end=$((SECONDS + $1)) what=$2
  shift 2
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < end)) || fail "gave up waiting until $what"
    sleep 2
  done
}

# apply FOLDER [COMPONENTS] [KUBECTL-FLAG]. A pod that breaks the restricted level is only a warning.
apply() {
  local components='' component
  for component in ${2:-}; do components+="kubernetes/components/$component,"; done
  cat >"$work/kustomization.yaml" <<END
resources: [kubernetes/$1]
components: [$components]
images:
  - {name: orrery-examples, newName: "${image%:*}", newTag: "${image##*:}"}
  - {name: postgres, newName: "${postgres_image%:*}", newTag: "${postgres_image##*:}"}
END
  k apply --warnings-as-errors -k "$work" ${3:+"$3"} >/dev/null
}

# The Secrets that the components tls and bank ask for.
create_secrets() {
  (
    cd "$work"
    new_key=(-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes)
    openssl req -x509 "${new_key[@]}" -days 2 -subj /CN=orrery-ca -keyout ca.key -out ca.crt
    openssl req "${new_key[@]}" -subj /CN=orrery -keyout tls.key |
      openssl x509 -req -CA ca.crt -CAkey ca.key -set_serial 1 -days 2 -out tls.crt
    openssl rand -hex 16 | tr -d '\n' >password
  ) 2>/dev/null
  k create secret generic orrery-tls --from-file="$work"/{tls.crt,tls.key,ca.crt} >/dev/null
  k create secret generic bank-database --from-file="$work/password" >/dev/null
}

pods() { k get pods -l app.kubernetes.io/name=orrery -o 'jsonpath={.items[*].metadata.name}'; }
ctl() { k exec "$1" -- java -XX:TieredStopAtLevel=1 -jar /app/app.jar ctl "${@:2}"; }
sees() { [ "$(ctl "$1" members --json | grep -oE '"status" ?: ?"up"' | wc -l)" -eq "$2" ]; }

# Exactly that many pods, with none still on its way out, and all of them ready.
has_ready() {
  [ "$(pods | wc -w)" -eq "$1" ] &&
    [ "$(k get "$workload" -o 'jsonpath={.status.readyReplicas}' | sed 's/^0$//')" = "${1#0}" ]
}

one_cluster_of() {
  local pod
  await 300 "$1 pods are ready" has_ready "$1"
  for pod in $(pods | cut -d' ' -f1); do await 90 "$pod sees $1 members" sees "$pod" "$1"; done
}

scale() {
  k scale "$workload" --replicas "$1" >/dev/null
  one_cluster_of "$1"
}

roll() {
  k rollout restart "$workload" >/dev/null
  k rollout status "$workload" --timeout 400s >/dev/null
}

force_delete() { k delete pod "$@" --force --grace-period 0 >/dev/null 2>&1; }

# start_client NAME APPLICATION SECONDS runs dev.orrery.examples.traffic.Traffic against the Service.
start_client() {
  k apply -f - >/dev/null <<END
apiVersion: v1
kind: Pod
metadata: {name: $1}
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: 240
  securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: client
      image: "$image"
      imagePullPolicy: IfNotPresent
      command: [java, -Xmx128m, -XX:TieredStopAtLevel=1, -cp, /app/app.jar]
      args: [dev.orrery.examples.traffic.Traffic, $2, "http://orrery", "$3"]
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
END
  await 120 "the client $1 gets answers" gets_answers "$1"
}
tally() { k logs "$1" | grep '^ok=' | tail -n 1; }
gets_answers() { tally "$1" | grep -q '^ok=[1-9]'; }
has_ended() { k get pod "$1" -o 'jsonpath={.status.phase}' | grep -qE 'Succeeded|Failed'; }

# The client's last line must say that nothing failed, and that some answers crossed pods.
expect_no_failure() {
  local line
  ! has_ended "$1" || fail "the client $1 has ended early"
  line=$(tally "$1")
  [[ $line =~ ^ok=[1-9][0-9]*\ failed=0\ crossed=[1-9] ]] || fail "requests failed: $line"
  step "  $line"
}

# count CLIENT FIELD is one number of its tally.
count() { tally "$1" | grep -oE "\b$2=[0-9]+" | cut -d= -f2; }
has_counted() { [ "$(count "$1" ok)" -ge "$2" ]; }
goes_on() { await 120 "the client $1 gets more answers" has_counted "$1" $(($(count "$1" ok) + 200)); }

# Ends the bank's client, which then compares the bank's books with its own.
expect_right_books() {
  k logs --follow "$1" >"$work/books" &
  await 30 "the log of $1 is followed" test -s "$work/books"
  k delete pod "$1" >/dev/null
  wait $!
  step "  $(tail -n 2 "$work/books" | head -n 1)"
  [ "$(tail -n 1 "$work/books")" = held ] || fail "the books are wrong"
}
