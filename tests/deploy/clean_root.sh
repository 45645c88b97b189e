# shellcheck shell=bash
# A new Debian 12 root in the work folder, from which nothing of this machine's files can be seen.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

clean=$work/root

# A proxy with its own certificate authority may stand before npm's registry, so the root trusts what
# this machine does, and knows the same proxy.
trusted=/etc/host-authorities.pem
network=(SSL_CERT_FILE="$trusted" NODE_EXTRA_CA_CERTS="$trusted")
for name in {http,https,no}_proxy {HTTP,HTTPS,NO}_PROXY; do
  [[ -z ${!name:-} ]] || network+=("$name=${!name}")
done

# It has one ordinary user, `farmer`.
make_clean_root() {
  mkdir "$clean"
  tar -xpf "$(debian_archive)" -C "$clean"
  mount -t proc proc "$clean/proc"
  mount -t sysfs -o ro sysfs "$clean/sys"
  mount -t tmpfs tmpfs "$clean/dev/shm"
  mount -t devpts -o newinstance,ptmxmode=666 devpts "$clean/dev/pts"
  printf '127.0.0.1 localhost %s\n' "$(uname -n)" >"$clean/etc/hosts"
  cat "${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}" "${NODE_EXTRA_CA_CERTS:-/dev/null}" \
    >"$clean$trusted"
  # The root shares this machine's ports, so a package must not start its service.
  printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$clean/usr/sbin/policy-rc.d"
  as_root useradd --create-home farmer
}

as_root() {
  chroot "$clean" env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "${network[@]}" "$@"
}

as_farmer() {
  chroot --userspec=farmer:farmer "$clean" env -i --chdir=/home/farmer HOME=/home/farmer \
    PATH=/usr/bin "${network[@]}" "$@"
}

install_in_root() {
  { as_root apt-get update && as_root apt-get install -y --no-install-recommends "$@"; } \
    >apt.log 2>&1 || fail "could not install $*: $(tail apt.log)"
}

# serve SECONDS COMMAND...: starts the service on free ports, and sets `job` and `server`.
serve() {
  : >serve.log
  as_farmer FURROW_LISTEN=127.0.0.1:0 FURROW_HTTP=127.0.0.1:0 FURROW_METRICS=127.0.0.1:0 \
    "${with_pid[@]}" "${@:2}" &>serve.log &
  job=$!
  wait_until "$1" "$job" serve.log grep -q 'Furrow is serving' serve.log
  server=$(sed -n 's/.*gRPC on \(127\.0\.0\.1:[0-9]*\).*/\1/p' serve.log)
  # Without an address a command would answer by itself.
  [[ -n $server ]] || fail "the log names no address: $(tail serve.log)"
}
