#!/usr/bin/env bash
# usage: run.sh FOLDER [FLAG...]
#
# Cross-builds the vector kernels and their tests in FOLDER, and runs them under QEMU. The flags go
# to GoogleTest. Each test fails unless the kernels say that they run on NEON.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(realpath -m "$1")
shift

# Unpacks Debian's Highway for arm64. Apt keeps its lists in a folder of its own, so that this
# machine's packages and architectures stay as they are.
fetch_highway() (
  local apt=$build/apt package
  local options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$apt"
    -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt" -o Acquire::Languages=none
    -o "APT::Sandbox::User=$(id -un)")
  rm -rf "$apt"
  mkdir -p "$apt/lists/partial"
  cd "$apt"
  touch status
  apt-get "${options[@]}" update
  apt-get "${options[@]}" download libhwy-dev libhwy1
  for package in *.deb; do dpkg-deb --extract "$package" unpacked; done
  mv unpacked "$build/highway"
  rm -rf "$apt"
)

[[ -d $build/highway ]] || fetch_highway
[[ -f $build/build.ninja ]] || cmake -S "$here" -B "$build" -G Ninja --log-level=WARNING \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
  -Dhwy_DIR="$build/highway/usr/lib/aarch64-linux-gnu/cmake/hwy" >&2
cmake --build "$build" --parallel "$(nproc)" >&2

# The oldest arm64 core, and one with every extension, on which Highway would rather choose SVE.
for processor in cortex-a53 max; do
  echo "On QEMU's $processor:"
  qemu-aarch64 -cpu "$processor" -L /usr/aarch64-linux-gnu "$build/kernels_test" "$@"
done
