#!/usr/bin/env bash
# Prints the path of a Python that has tests/requirements.txt, installing it on first use.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
requirements=tests/requirements.txt
tools=$(tools/env/install.sh tools)
venv=$tools-venv-$(cat "$requirements" examples/python/requirements.txt | sha256sum | cut -c1-12)
if [[ ! -e $venv/.complete ]]; then
  tools/apt_install.sh gcc libc6-dev
  "$tools/bin/python3" -m venv --clear "$venv"
  # highctidh is built from source, and Python would ask for a compiler of its own.
  CC=gcc LDSHARED="gcc -shared" "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$requirements"
  touch "$venv/.complete"
fi
echo "$venv/bin/python"
