#!/usr/bin/env bash
# Prints the flags with which the pinned clang compiles for aarch64, installing what they name.
set -euo pipefail

prefix=$("$(dirname "${BASH_SOURCE[0]}")/../install.sh" aarch64)
target=aarch64-conda-linux-gnu
# Signed return addresses and BTI marks are no-ops on the CPUs that lack them.
echo --no-default-config "--target=$target" "--sysroot=$prefix/$target/sysroot" \
  "--gcc-toolchain=$prefix" -mbranch-protection=standard
