#!/usr/bin/env bash
# Runs the release binaries under qemu as CPUs without ADX, AVX2 or AVX-512. A stray instruction from a
# faster back end would kill them. As root on Debian it installs qemu if that is missing.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../.."
tools/apt_install.sh qemu-user
./bazelw build //service:isokexd //tests/core:engine_test //tests/core:x_wing_test

# Usage: check CPU LACKING AVAILABLE
check() {
  local cpu=$1 lacking=$2 available=$3 refusal
  echo "--- $cpu"
  # qemu warns of each feature of the model that it does not emulate.
  emulate() { qemu-x86_64 -cpu "$cpu" "$@" 2> >(grep -v "TCG doesn't support" >&2); }
  emulate bazel-bin/tests/core/engine_test --gtest_brief=1 \
    --gtest_filter='*PassesItsSelfTest*:*ListedSizes:*MixInOrder'
  emulate bazel-bin/tests/core/x_wing_test --gtest_brief=1

  refusal=$(timeout 60 qemu-x86_64 -cpu "$cpu" bazel-bin/service/isokexd --backend="$lacking" \
    --listen=127.0.0.1:0 --metrics_listen= 2>&1 || true)
  grep "cannot run the $lacking back end; it can run $available$" <<<"$refusal"
}

check Nehalem adx portable
check Haswell adx portable
check Broadwell,-avx2,-fma avx2 'portable, adx'
