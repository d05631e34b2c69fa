#!/usr/bin/env bash
# Usage: tools/apt_install.sh PACKAGE...
# Installs those that are missing, which takes root. Away from Debian it only names them.
set -euo pipefail

if ! command -v dpkg-query >/dev/null; then
  echo "isokex: this needs what Debian calls $*" >&2
  exit
fi
missing=()
for package in "$@"; do
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
    missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
