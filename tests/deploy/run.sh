#!/usr/bin/env bash
# usage: run.sh CHECK...
#
# Runs each check as root, which chroot and namespaces need, with a work folder of its own. A check
# has its own mounts and processes, so none of either outlives it.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tools=$(realpath -m "$here/../../build/tools")
PATH=$PATH:/usr/sbin:/sbin:$tools/bin
as_root=()
# clean_root.sh hands these on.
kept=SSL_CERT_FILE,NODE_EXTRA_CA_CERTS,http_proxy,https_proxy,no_proxy,HTTP_PROXY,HTTPS_PROXY,NO_PROXY
((EUID == 0)) || as_root=(sudo --preserve-env="$kept")

# Debian 12 has no API server, and only the first version of Compose.
need_tools() {
  ! type -P "$@" >/dev/null || return 0
  if ! command -v micromamba >/dev/null; then
    echo "This check needs $*. Put them on PATH, or install micromamba, which gets them." >&2
    exit 1
  fi
  micromamba create --quiet --yes --prefix "$tools" --override-channels --channel conda-forge \
    kubernetes-server kubernetes-client etcd docker-compose
}

for check in "$@"; do
  case $check in
    compose) need_tools docker-compose ;;
    kubernetes) need_tools kube-apiserver kubectl etcd ;;
    image | package | clone) ;;
    *)
      echo "There is no check named $check. ./dev lists them." >&2
      exit 2
      ;;
  esac
done

# Not in /tmp, which may be small, or forbid the devices and programs of a root.
scratch=$(mktemp -d /var/tmp/furrow-check.XXXXXX)
trap '"${as_root[@]}" rm -rf --one-file-system "$scratch"' EXIT
archive=$(realpath -m "${FURROW_DEBIAN_ARCHIVE:-$scratch/debian-12.tar}")

for check in "$@"; do
  echo "== $check"
  started=$SECONDS
  mkdir "$scratch/$check"
  namespaces=(--mount --pid)
  [[ $check != kubernetes ]] || namespaces+=(--net)
  "${as_root[@]}" env PATH="$PATH" CCACHE_DIR="$(ccache --get-config cache_dir)" \
    FURROW_DEBIAN_ARCHIVE="$archive" \
    unshare "${namespaces[@]}" --mount-proc --kill-child "$here/$check.sh" "$scratch/$check"
  echo "== $check passed in $((SECONDS - started)) s"
done
