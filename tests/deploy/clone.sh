#!/usr/bin/env bash
# Runs the README's two commands in a fresh clone of the last commit, as an ordinary user of a clean
# root to which only sudo was added.
# shellcheck source=tests/deploy/clean_root.sh
source "$(dirname "${BASH_SOURCE[0]}")/clean_root.sh"

make_clean_root
install_in_root sudo
echo 'farmer ALL=(ALL) NOPASSWD: ALL' >"$clean/etc/sudoers.d/farmer"
git clone --quiet --no-local "$root" "$clean/home/farmer/furrow"
copy_ccache "$clean/home/farmer/.cache/ccache"
as_root chown -R farmer:farmer /home/farmer

started=$SECONDS
serve 3600 env --chdir=furrow ./dev serve
predict_all furrow/clients/examples \
  as_farmer FURROW_SERVER="$server" furrow/build/bin/furrow >served.csv
stop_service "$job"
ok "./dev serve installs, builds and answers all four tasks, in $((SECONDS - started)) s"

started=$SECONDS
as_farmer env --chdir=furrow ./dev test &>test.log || {
  grep -v -E '^ +Start +[0-9]+:| Passed +[0-9.]+ sec$' test.log | tail -n 300 >&2
  fail "./dev test"
}
ok "./dev test, in $((SECONDS - started)) s: $(grep 'tests passed' test.log)"
echo "   $(grep -c '(Skipped)$' test.log) of them were skipped"
report_ccache "$clean/home/farmer/.cache/ccache"
