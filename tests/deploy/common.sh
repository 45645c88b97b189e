# shellcheck shell=bash disable=SC2034
# What the checks share. Each is started by run.sh, with its work folder as the first argument.
set -euo pipefail
shopt -s inherit_errexit

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(realpath "$here/../..")
work=${1:?run this through ./dev}
version=$(sed -n 's/^project(furrow VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")
cd "$work"
# The first process of a namespace gets only the signals that it handles.
trap 'exit 130' INT TERM

ok() { echo "ok: $*"; }

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# refused PATTERN COMMAND...: the command must fail, and for the reason given.
refused() {
  local output
  if output=$("${@:2}" 2>&1); then fail "this should have been refused: ${*:2}"; fi
  grep -Eq -- "$1" <<<"$output" || fail "expected '$1' from ${*:2}, but got: $output"
}

# wait_until SECONDS PID LOG COMMAND...: waits for the command to succeed, while the process lives.
wait_until() {
  local deadline=$((SECONDS + $1))
  until "${@:4}" >/dev/null 2>&1; do
    if ((SECONDS > deadline)) || ! kill -0 "$2" 2>/dev/null; then
      tail -n 30 "$3" >&2
      fail "gave up waiting for: ${*:4}"
    fi
    sleep 0.5
  done
}

# Goes before the service's command, so that serve.log names its process and not a wrapper's.
# shellcheck disable=SC2016
with_pid=(sh -c 'echo "pid $$" && exec "$@"' sh)

# stop_service JOB: sends SIGTERM to the service that the background job runs.
stop_service() {
  kill -TERM "$(sed -n 's/^pid //p' serve.log)"
  wait "$1" || fail "the service exited with $? after SIGTERM"
}

# predict_all EXAMPLES COMMAND...: prints the four tasks' answers to the examples.
predict_all() {
  local task answer
  for task in traction fuel soil-temperature soil-properties; do
    answer=$("${@:2}" predict "$task" "$1/$task.csv" --format csv 2>predict.log) ||
      fail "$task: $(cat predict.log)"
    grep -Eq '(,[0-9]+\.[0-9]+){3}' <<<"$answer" || fail "$task gave no estimate: $answer"
    echo "$answer"
  done
}

# Prints the path of an archive of Debian 12 with its required packages and nothing else.
debian_archive() {
  [[ -f $FURROW_DEBIAN_ARCHIVE ]] ||
    mmdebstrap --quiet --variant=minbase --format=tar bookworm "$FURROW_DEBIAN_ARCHIVE" >&2
  echo "$FURROW_DEBIAN_ARCHIVE"
}

# A build gets a copy of this machine's compiled objects, and cannot write to the original.
copy_ccache() {
  mkdir -p "$1"
  [[ ! -d $CCACHE_DIR ]] || cp -r "$CCACHE_DIR/." "$1"
  ccache --dir "$1" --zero-stats >/dev/null
}

report_ccache() {
  ccache --dir "$1" --print-stats |
    awk '/^(direct|preprocessed)_cache_hit/ { hits += $2 } /^cache_miss/ { misses = $2 }
         END { printf "   %d objects came from ccache, and %d were compiled\n", hits, misses }'
}
