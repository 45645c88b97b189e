#!/usr/bin/env bash
# Builds docker/Dockerfile with buildah, then has container.sh run it. It needs no engine and no
# registry: the base is a minimal Debian 12, made here.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export BUILDAH_ISOLATION=chroot TMPDIR=$work CONTAINERS_STORAGE_CONF=$work/storage.conf
# Only Docker's format has a health check.
export BUILDAH_FORMAT=docker
printf '[storage]\ndriver = "vfs"\ngraphroot = "%s"\nrunroot = "%s"\n' "$work/images" "$work/run" \
  >storage.conf

base=$(buildah from scratch)
buildah add --quiet "$base" "$(debian_archive)" / >/dev/null
buildah commit --quiet --rm "$base" base >/dev/null

copy_ccache ccache
buildah bud --pull-never --build-arg BASE=base --volume "$work/ccache:/root/.cache/ccache" \
  --file "$root/docker/Dockerfile" --tag furrow "$root" &>build.log ||
  fail "the image did not build: $(tail -n 40 build.log)"
ok "built the image; unpacked, with the base that it is built on, it takes:"
buildah images --noheading --format '   {{.Name}} {{.Size}}'
report_ccache ccache

# The image listens on every address, so it gets a network that has none but loopback.
unshare --net "$here/container.sh" "$work"
