#!/usr/bin/env bash
# usage: make.sh FURROW [NAME...]
#
# Rebuilds the built-in models with `furrow train`. A model that changes in anything but its report
# gets the next version.
set -euo pipefail

furrow=$1
shift
recipes=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
data=${FURROW_REFERENCE_DATA:?set it to the folder of real data, which docs/methods/built-in-models.md describes}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

without_report() {
  tail -c +21 "$1" |
    protoc -I "$recipes/../../../proto" --decode furrow.artifact.Artifact furrow/artifact/artifact.proto |
    sed '/^evaluation {/,/^}/d'
}

# usage: train NAME TASK ARGUMENT...
train() {
  local name=$1 folder=$recipes/../models/$1 current version=0
  shift
  "$furrow" train "$@" --spec "$recipes/$name.json" --output "$scratch/$name.furrow"
  mkdir -p "$folder"
  current=$(find "$folder" -name '*.furrow')
  if [[ -n $current ]]; then
    version=$(basename "$current" .furrow)
    if cmp -s <(without_report "$current") <(without_report "$scratch/$name.furrow"); then
      echo "$name@$version is unchanged"
      return
    fi
    rm "$current"
  fi
  mv "$scratch/$name.furrow" "$folder/$((version + 1)).furrow"
  echo "$name is now version $((version + 1))"
}

# The files name a station by its number, and stations.csv by the name in the files' names.
station_folds() {
  local station fold files
  echo id,fold
  tail -n +2 "$data/weather/uscrn/stations.csv" | tr -d '\r' |
    while IFS=, read -r station _ _ fold; do
      files=("$scratch"/CRND0103-*-"$station".txt)
      echo "$(head -c 5 "${files[0]}"),$fold"
    done
}

# Neighbors, and a station's two surfaces, share a band of longitude and so a fold.
surface_folds() {
  awk -F, 'FNR > 1 && !seen[$1]++ { print $1 "," int(-$4 / 1.5) % 4 + 1 }' "$@"
}

make_model() {
  case $1 in
    traction)
      # Nothing is fitted: the three field means only score the slip, which they helped to set.
      # The tractor is the study's.
      train traction traction "$data/traction/kim-2022-field-means.csv" \
        --map speed_kmh=speed_km_per_h --set tractor_mass_kg=4072 --set drive=mfwd \
        --set front_tire=11.2-20 --set rear_tire=14.9-30 --set wheelbase_m=2.155
      ;;
    fuel | fuel-asabe) train "$1" fuel "$data/fuel/tum-jobs.csv" ;;
    soil-temperature)
      tar -xf "$data/weather/uscrn/daily-2010-2023.tar.xz" -C "$scratch"
      local surfaces=("$data"/weather/surfaces/{illinois,michigan,north-dakota}.csv)
      { station_folds && surface_folds "${surfaces[@]}"; } >"$scratch/folds.csv"
      train soil-temperature soil-temperature "$scratch"/CRND0103-*.txt "${surfaces[@]}" \
        "$scratch/folds.csv"
      ;;
    soil-properties)
      train soil-properties soil-properties "$data/soil/wise.csv" "$data/soil/ncss.csv" \
        --map fold_block5=fold --map fold_province=fold --map depth_cm=sample_depth_cm
      ;;
    plow-force)
      # Each of the 18 runs is held out in turn.
      awk '{ print $0 "," (NR == 1 ? "fold" : NR) }' \
        "$recipes/../../../clients/examples/plow-soil-bin.csv" >"$scratch/runs.csv"
      train plow-force table "$scratch/runs.csv"
      ;;
    *)
      echo "there is no recipe for $1" >&2
      exit 2
      ;;
  esac
}

# The order of the files is the order of the rows, which a locale must not change.
export LC_ALL=C
(($# > 0)) || set -- traction fuel fuel-asabe soil-temperature soil-properties plow-force
for name in "$@"; do make_model "$name"; done
