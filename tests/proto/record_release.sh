#!/usr/bin/env bash
# usage: record_release.sh COMMIT
# Writes that commit's public protos to released_api.binpb, which lint.sh compares with. They are
# kept as a file since a checkout may have no history. The present one is of commit 5c46979.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
git -C "$here/../.." archive "${1:?name a commit}:proto" furrow/v1 inference |
  "$here/../python/tools.sh" buf build '-#format=tar' --exclude-source-info \
    --output "$here/released_api.binpb"
