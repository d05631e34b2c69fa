#!/usr/bin/env bash
# Usage: shipping.sh TEST_FILE [DEBIAN_PACKAGE]...
# Bazel runs it: see BUILD. It installs what the test needs, and runs it in the checkout.
set -euo pipefail

export ISOKEX_PROGRAMS=$PWD
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.."
tools/apt_install.sh "${@:2}"

requirements=examples/python/requirements.txt
tools=$(tools/env/install.sh tools)
venv=$tools-venv-$(sha256sum <"$requirements" | cut -c1-12)
if [[ ! -e $venv/.complete ]]; then
  "$tools/bin/python3" -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$requirements"
  touch "$venv/.complete"
fi
exec "$venv/bin/python" -B -m unittest --verbose "$1"
