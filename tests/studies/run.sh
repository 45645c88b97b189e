#!/usr/bin/env bash
# usage: run.sh FURROW FOLDER [NAME...]
#
# Runs the studies of docs/methods/papers.md, each beside the default learner on the same folds, and
# leaves their reports in FOLDER: NAME.txt and NAME.csv for the paper's spec, and NAME-default.txt and
# NAME-default.csv for the default. With no NAME it runs them all.
set -euo pipefail

furrow=$1
reports=$2
shift 2
examples=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../clients/examples" && pwd)
data=${FURROW_REFERENCE_DATA:?set it to the folder of real data, which docs/methods/built-in-models.md describes}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$reports"
export FURROW_STORE=$scratch/store.db
unset FURROW_SERVER

# usage: train NAME ARGUMENT...
train() {
  # The prefix keeps clear of the built-in models' names, such as plow-force, which are read-only.
  local name=$1 model=study-$1 start=$SECONDS
  shift
  "$furrow" train "$@" --name "$model" --report >"$reports/$name.txt" 2>"$scratch/log" ||
    { cat "$scratch/log" >&2 && return 1; }
  "$furrow" models report "$model" --format csv >"$reports/$name.csv"
  echo "$reports/$name.txt, in $((SECONDS - start)) s"
}

# usage: compare NAME SPEC ARGUMENT...
compare() {
  train "$1" "${@:3}" --spec "$examples/study-$2.json"
  train "$1-default" "${@:3}"
}

ignoring() { printf -- '--ignore=%s\n' "$@"; }

# usage: with_folds FILE COUNT
with_folds() {
  tr -d '\r' <"$1" | awk -v count="$2" '{ print $0 "," (NR == 1 ? "fold" : NR % count) }' >"$scratch/rows.csv"
  echo "$scratch/rows.csv"
}

run() {
  local flags
  case $1 in
    traction-wheel)
      # The other forces and the sinkage are results of the same run.
      mapfile -t flags < <(ignoring trial tractive_sd_N lateral_N sinkage_mm travel_speed_mm_s rim_speed_mm_s load_N)
      compare "$1" traction-networks table "$data/traction/cmu-single-wheel.csv" --target tractive_N "${flags[@]}"
      ;;
    traction-leaking) compare "$1" traction-networks traction "$examples/traction-design.csv" ;;
    traction-honest)
      mapfile -t flags < <(ignoring draft_kn rolling_resistance_kn slip_pct fuel_l_per_h)
      compare "$1" traction-networks traction "$examples/traction-design.csv" "${flags[@]}"
      ;;
    fuel-harvester) compare "$1" robot-fuel fuel "$(with_folds "$data/fuel/harvester-jobs.csv" 5)" --ignore working_time_s ;;
    # The paper had no engine load, and the built-in model was trained on these tractors.
    fuel-tractors) compare "$1" robot-fuel fuel "$data/fuel/tum-jobs.csv" --ignore engine_load_pct --from-scratch ;;
    soil-temperature)
      tar -xf "$data/weather/uscrn/daily-2010-2023.tar.xz" -C "$scratch" --wildcards '*FL_Sebring*'
      flags=(--target=soil_temp_{5,10,20,50}cm_c)
      compare "$1" soil-temperature soil-temperature "$scratch"/*FL_Sebring*.txt "${flags[@]}"
      ;;
    rtcnet)
      flags=(--target={SOC,pH,Clay}_target --ignore=coord_{x,y}_25833)
      compare "$1" rtcnet soil-properties "$data/soil/limesoda/BB.250.csv" "${flags[@]}"
      ;;
    plow-force) compare "$1" plow-force table "$(with_folds "$examples/plow-soil-bin.csv" 18)" --target force ;;
    *)
      echo "there is no study $1" >&2
      exit 2
      ;;
  esac
}

(($# > 0)) ||
  set -- traction-wheel traction-leaking traction-honest fuel-harvester fuel-tractors \
    soil-temperature rtcnet plow-force
for name in "$@"; do run "$name"; done
