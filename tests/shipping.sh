#!/usr/bin/env bash
# Usage: shipping.sh TEST_FILE [DEBIAN_PACKAGE]...
# Bazel runs it: see BUILD. It installs what the test needs, and runs it in the checkout.
set -euo pipefail

export ISOKEX_PROGRAMS=$PWD
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.."
tools/apt_install.sh "${@:2}"

exec "$(tests/python.sh)" -B -m unittest --verbose "$1"
