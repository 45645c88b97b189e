#!/usr/bin/env bash
# usage: tidy.sh BUILD_FOLDER
#
# Runs clang-tidy on every source of a finished build, except those that already passed on this
# machine with the same text, headers and checks.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
passed=${XDG_CACHE_HOME:-$HOME/.cache}/furrow/clang-tidy
mkdir -p "$passed"
cd "$1"

# Takes a source and the project's headers that it includes, separated by tabs.
tidy_one() {
  local files key
  IFS=$'\t' read -ra files <<<"$1"
  [[ -f ${files[0]} ]] || return 0 # deleted, but still in Ninja's log
  key=$(cat "$root/.clang-tidy" "$root/cmake/tidy.sh" "${files[@]}" | sha256sum | cut -d ' ' -f 1)
  [[ ! -e $passed/$key ]] || return 0
  echo "clang-tidy $(realpath --relative-to="$root" "${files[0]}")"
  clang-tidy-22 -p . --quiet "${files[0]}" 2> >(grep -v ' warnings\? generated' >&2) || return 1
  touch "$passed/$key"
}
export -f tidy_one
export root passed

# Ninja lists each object's dependencies, the source first.
# shellcheck disable=SC2016
ninja -t deps |
  awk '/^[^ ]/ { generated = /generated\//; line = ""; next }
       /^$/ { if (line != "" && !generated) print line; line = ""; next }
       { sub(/^ +/, ""); if ($0 !~ /^(\.\.\/)*\/?usr\/(include|lib)\//) line = line $0 "\t" }' |
  xargs -d '\n' -n 1 -P "$(nproc)" bash -c 'tidy_one "$1"' tidy_one
