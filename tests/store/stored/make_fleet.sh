#!/usr/bin/env bash
# usage: make_fleet.sh FURROW STORE
#
# Fills a new store with what schema 5 added: a fleet, corrected rows, a model that follows a dataset,
# a rollout and an erasure. The rows are the simulated examples.
set -euo pipefail

furrow=$1
export FURROW_STORE=$2
cd "$(dirname "${BASH_SOURCE[0]}")/../../../clients/examples"

"$furrow" fleet machines farm fleet-machines.csv
"$furrow" fleet set farm --keep-days 3650
"$furrow" fleet fields farm fields.geojson
"$furrow" fleet ingest farm fleet-log.csv
"$furrow" fleet jobs farm --wait

"$furrow" train fuel --dataset farm-fuel --name tractors
"$furrow" train fuel fuel-jobs.csv --dataset jobs --name tractors
"$furrow" datasets remove jobs --row 3
"$furrow" models retrain tractors --dataset jobs --every-rows 500
"$furrow" models shadow tractors@2

"$furrow" datasets upload gone.jobs fuel-jobs.csv --task fuel
"$furrow" owners erase gone --yes

# These samples wait in the inbox, as no worker runs.
sed 's/^red,/blue,/' fleet-log.csv | "$furrow" fleet ingest farm -
