#!/usr/bin/env bash
# Usage: shipping.sh TEST_FILE... -- [DEBIAN_PACKAGE]...
# Bazel runs it: see BUILD. It installs what the tests need, and runs them in the checkout.
set -euo pipefail

export ISOKEX_PROGRAMS=$PWD
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.."
files=()
while [[ $1 != -- ]]; do
  files+=("$1")
  shift
done
tools/apt_install.sh "${@:2}"

exec "$(tests/python.sh)" -B -m unittest --verbose "${files[@]}"
