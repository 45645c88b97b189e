#!/usr/bin/env bash
# usage: tools.sh run.sh wheel|git [PYTEST_FLAG...]
# Installs the package as a user would, but offline, and tests what was installed.
set -euo pipefail

tests=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
package=$tests/../../clients/python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python -m venv --system-site-packages --without-pip "$work/venv"
python=$work/venv/bin/python
pip() {
  "$python" -m pip "$1" --quiet --no-index --no-build-isolation --no-cache-dir \
    --root-user-action=ignore "${@:2}"
}

case $1 in
  wheel)
    (cd "$package" && python -m hatchling build --target wheel --directory "$work" >/dev/null)
    pip install "$work"/furrow_client-*.whl
    chosen=("$tests")
    ;;
  git)
    # A repository of its own, as the checkout may have uncommitted changes or no history.
    unset "${!GIT_@}"
    export GIT_CONFIG_GLOBAL=/dev/null
    mkdir -p "$work/repository/clients"
    cp -r "$package" "$work/repository/clients"
    cp "$tests/../../.gitignore" "$work/repository"
    git -C "$work/repository" init --quiet --initial-branch=main
    git -C "$work/repository" add .
    git -C "$work/repository" -c user.name=test -c user.email= commit --quiet --message=Package
    pip install "git+file://$work/repository#subdirectory=clients/python"
    chosen=("$tests/test_manual.py")
    ;;
esac
"$python" -m pytest --quiet -p no:cacheprovider --basetemp "$work/tests" "${chosen[@]}" "${@:2}"
