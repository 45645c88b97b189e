#!/usr/bin/env bash
# usage: lint.sh [FOLDER]
# Lints the protos, and checks that nothing in them breaks a client of the released API. FOLDER has
# buf.yaml and proto, and is by default the repository's root.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cd "${1:-$here/../..}"
"$here/../python/tools.sh" buf lint
"$here/../python/tools.sh" buf breaking --against "$here/released_api.binpb"
