#!/usr/bin/env bash
# Usage: tests/aarch64/run.sh assembly|packages|answers|traces|core...
# Cross-builds for aarch64, and runs the results under qemu. docs/testing.md describes each check.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../.."

usage() { sed -n '2s/# //p' "tests/aarch64/run.sh" >&2 && exit 2; }
under_bazel() { ./bazelw test --config=aarch64 --test_timeout=3600 "$@"; }
packed() { "$(tests/python.sh)" -B -m unittest --verbose "tests.aarch64.packages_test.$1"; }

(($# > 0)) || usage
tools/apt_install.sh googletest qemu-user
for check in "$@"; do
  case $check in
    assembly) under_bazel //tests/aarch64:assembly ;;
    packages) packed Packages ;;
    answers) packed Answers ;;
    traces) under_bazel //tests/aarch64:operation_trace_test ;;
    core) under_bazel --test_env=ISOKEX_RUNNERS=arm64 //tests/core/... ;;
    *) usage ;;
  esac
done
