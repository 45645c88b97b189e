#!/usr/bin/env bash
# Runs the image that image.sh built, by its own user, command and health check, with a read-only
# root and no capabilities.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

setting() { buildah inspect --type image furrow | jq -r ".Docker.config | $1"; }

# Does what an engine would: fills the volume from the image, and locks the root. `buildah run`
# cannot, as it crashes when it tidies up a read-only root.
make_container() {
  files=$(buildah mount "$(buildah from --pull-never furrow)")
  cp -a "$files/var/lib/furrow" volume
  mkdir -p "$files/etc/furrow/tls"
  echo '127.0.0.1 localhost' >"$files/etc/hosts"
  mount --bind -o ro "$files" "$files"
  mount --bind volume "$files/var/lib/furrow"
  mount --bind -o ro secrets/tls "$files/etc/furrow/tls"
  mount --rbind /dev "$files/dev"
  mount -t proc proc "$files/proc"
}

# Leaving root drops every capability, and no program can gain one back.
inside() {
  setpriv --no-new-privs chroot --userspec "$user" "$files" \
    env --ignore-environment --chdir "$folder" "${variables[@]}" "$@"
}

client() {
  inside env FURROW_TOKEN="$token" furrow "$@" \
    --server localhost:50051 --server-ca /etc/furrow/tls/tls.crt
}

check_confinement() {
  [[ $(inside id -u) == 10001 ]] || fail "the image's user is not 10001"
  refused 'Read-only file system' inside touch /tmp/file
  refused 'not found|No such file' inside env g++ --version
  refused 'behind-proxy' inside timeout 30 "${command[@]}"
  ok "it is not root, cannot write its root, has no compiler, and will not serve unprotected"
}

# A misspelled variable would be ignored in silence.
check_variables() {
  local variable help
  help=$(inside furrow serve --help && inside furrow fleet ingest --help)
  grep -rhoE 'FURROW_[A-Z_]+' "$root"/docker/{Dockerfile,compose.yaml} "$root/deploy/kubernetes" |
    while read -r variable; do
      grep -qw "$variable" <<<"$help" || fail "neither the service nor the bridge reads $variable"
    done
  ok "it reads every variable that the compose file and the manifests set"
}

check_serving() {
  local job examples=/usr/share/furrow/examples
  token=$(inside env FURROW_TOKENS=tokens furrow token new check --scope predict,ingest,train)
  inside env FURROW_TLS_CERT=/etc/furrow/tls/tls.crt FURROW_TLS_KEY=/etc/furrow/tls/tls.key \
    FURROW_TOKENS=tokens "${with_pid[@]}" "${command[@]}" &>serve.log &
  job=$!
  wait_until 60 "$job" serve.log inside "${health_check[@]}"
  predict_all "$examples" client >answers.csv
  client train fuel "$examples/fuel-jobs.csv" --name mine &>train.log ||
    fail "training: $(cat train.log)"
  token='' refused 'token' client predict fuel "$examples/fuel.csv"
  ok "over TLS it answers all four tasks and trains, and refuses a call with no token"

  stop_service "$job"
  if inside "${health_check[@]}" &>/dev/null; then fail "a stopped service was healthy"; fi
  ok "its health check passes while it serves and fails after; SIGTERM ends it with 0"
}

ip link set lo up
mapfile -t command < <(setting '.Entrypoint[], .Cmd[]')
mapfile -t health_check < <(setting '.Healthcheck.Test[1:][]')
mapfile -t variables < <(setting '.Env[]')
user=$(setting .User)
folder=$(setting .WorkingDir)
cp "$root/docker/setup.sh" .
./setup.sh &>setup.log || fail "$(cat setup.log)"
make_container
check_confinement
check_variables
check_serving
