#!/usr/bin/env bash
# Installs the package in a clean root, and uses it there: on this processor, and on an old one.
# shellcheck source=tests/deploy/clean_root.sh
source "$(dirname "${BASH_SOURCE[0]}")/clean_root.sh"

examples=/usr/share/furrow/examples
package=$root/build/package/furrow_${version}_$(dpkg --print-architecture).deb

check_cmake_install() {
  DESTDIR=$work/staged cmake --install "$root/build" --prefix /usr >/dev/null
  dpkg-deb --extract "$package" unpacked
  diff <(cd staged && find . | sort) <(cd unpacked && find . | sort)
  predict_all "staged$examples" staged/usr/bin/furrow >staged.csv
  ok "cmake --install gives the package's files, and its program predicts"
}

check_serving() {
  serve 60 furrow serve
  predict_all "$examples" as_farmer FURROW_SERVER="$server" furrow >served.csv
  diff staged.csv served.csv
  as_farmer furrow train fuel "$examples/fuel-jobs.csv" --name mine --server "$server" \
    &>train.log || fail "training: $(cat train.log)"
  stop_service "$job"
  ok "with only its Depends, the installed service answers all four tasks, trains, and exits 0"
}

# These libraries are loaded late, so only the package's own list of Depends brings them. Each
# refusal comes from the library, before any connection.
check_fleet_libraries() {
  local bridge=(as_farmer furrow fleet ingest farm)
  cat >"$clean/tmp/utm.geojson" <<'END'
{"type": "Polygon", "crs": {"type": "name", "properties": {"name": "EPSG:25832"}},
 "coordinates": [[[438000, 5794000], [438100, 5794000], [438100, 5794100], [438000, 5794100]]]}
END
  as_farmer furrow fleet fields farm /tmp/utm.geojson &>fields.log || fail "$(cat fields.log)"
  refused 'expected a filter' "${bridge[@]}" --mqtt mqtt://localhost --topic 'a/#/b'
  echo 'no.such=1' >"$clean/tmp/kafka.properties"
  refused 'No such configuration property' "${bridge[@]}" --kafka localhost --topic a \
    --kafka-config /tmp/kafka.properties
  ok "it converts a projection, and loads the clients of MQTT and Kafka"
}

words() { tr -s ' \n' ' '; }

check_credit() {
  local name credit notice count=0
  notice=$(words <"$clean/usr/share/doc/furrow/copyright")
  for name in $(as_farmer furrow models list | awk -F , '/,built-in,/ { print $1 }'); do
    # The credit is a list, whose long items go on in indented lines.
    while read -r credit; do
      [[ $notice == *"$credit"* ]] || fail "cmake/copyright lacks this of $name: $credit"
      count=$((count + 1))
    done < <(as_farmer furrow models show "$name" | sed -n '/^Data credit/,/^$/s/^[- ] //p')
  done
  ((count > 0)) || fail "no model printed a credit"
  ok "the package carries every built-in model's credit"
}

# The first x86-64 processor, which has nothing newer than SSE2.
qemu=(qemu-x86_64 -cpu "Opteron_G1,-sse3")
old() { as_farmer "${qemu[@]}" "$@"; }

# Without fused multiply-add, a network in float rounds otherwise, as docs/reference/model-files.md allows. So
# numbers may differ by 0.00001, and text not at all.
agree() {
  paste -d '\n' "$1" "$2" | awk -F , '
    NR % 2 { count = split($0, first); next }
    count != NF { exit 1 }
    { for (i = 1; i <= NF; i++) {
        if ($i "" == first[i] "") continue
        if (($i first[i]) !~ /^-?[0-9.]+(e-[0-9]+)?-?[0-9.]+(e-[0-9]+)?$/ || ($i - first[i]) ^ 2 > 1e-5 ^ 2) exit 1
    } }'
}

check_old_processor() {
  local learner
  install_in_root qemu-user
  echo 'int main(int n, char**) { return n * 0.5 > 9; }' |
    g++ -x c++ -march=x86-64-v3 -o "$clean/tmp/needs-avx" -
  refused 'Illegal instruction' old /tmp/needs-avx

  serve 300 "${qemu[@]}" /usr/bin/furrow serve --workers 0
  predict_all "$examples" as_farmer FURROW_SERVER="$server" furrow >old.csv
  agree served.csv old.csv || fail "the answers differ: $(diff served.csv old.csv | head -n 20)"
  # These reach the libraries that pick their instructions as they run.
  old /usr/bin/furrow logs summarize "$examples/fleet-log.csv" --set rated_power_kw=140 &>old.log ||
    fail "logs: $(cat old.log)"
  for learner in network svr xgboost; do
    old /usr/bin/furrow train fuel "$examples/fuel-jobs.csv" --learner "$learner" \
      --output "$learner.furrow" &>old.log || fail "$learner: $(cat old.log)"
  done
  ok "an emulated processor that refuses AVX gives the same answers, reads logs and trains"
}

check_cmake_install
make_clean_root
cp "$package" "$clean/tmp/furrow.deb"
install_in_root /tmp/furrow.deb
echo "   $(stat -c %s "$package") bytes; $(grep '^After this operation' apt.log)"
check_serving
check_fleet_libraries
check_credit
if [[ $(uname -m) == x86_64 ]]; then check_old_processor; fi
