#!/usr/bin/env bash
# Usage: tools/env/install.sh NAME
# Prints the prefix of the conda-forge environment pinned in NAME.txt, installing it on first use.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
name=${1:?usage: install.sh NAME}
cache=${ISOKEX_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/isokex}
mapfile -t pins < <(grep -Ev '^(#|$)' "$here/$name.txt")
platform=$(sed -n 's/^# platform: //p' "$here/$name.txt")
: "${platform:=linux-64}"
# Named after its pins, so that changing one never disturbs another checkout's build.
prefix=$cache/env/$name-$(printf '%s\n' "${pins[@]}" | sha256sum | cut -c1-12)

install_with_rattler() {
  local venv=$cache/rattler
  if ! "$venv/bin/python" -c 'import rattler' 2>/dev/null; then
    if ! python3 -m venv "$venv"; then
      echo "isokex: needs micromamba, or Python 3 with venv (Debian: apt install python3-venv)" >&2
      exit 1
    fi
    "$venv/bin/pip" install --quiet py-rattler==0.23.2
  fi
  "$venv/bin/python" "$here/rattler_install.py" "$prefix" "$platform" "${pins[@]}"
}

if [[ ! -e $prefix/.complete ]]; then
  mkdir -p "$cache/env"
  exec {lock}>"$cache/env/lock"
  flock "$lock"
  if [[ ! -e $prefix/.complete ]]; then
    echo "isokex: installing the $name environment into $prefix" >&2
    rm -rf "$prefix"
    if command -v micromamba >/dev/null; then
      micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge \
        --platform "$platform" "${pins[@]}" >"$prefix.log" 2>&1 ||
        { tail -n 30 "$prefix.log" >&2 && exit 1; }
    else
      install_with_rattler >&2
    fi
    touch "$prefix/.complete"
  fi
fi
echo "$prefix"
