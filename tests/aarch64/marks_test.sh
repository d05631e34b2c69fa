#!/usr/bin/env bash
# Usage: marks_test.sh READELF ARCHIVE...
# The linker gives a program these properties only if every object asks for them.
set -euo pipefail

status=0
for archive in "${@:2}"; do
  headers=$("$1" --wide --sections --notes "$archive")
  for pattern in '\.note\.GNU-stack +PROGBITS( +[0-9a-f]+){4} +0 ' 'aarch64 feature: BTI, PAC'; do
    grep -Eq "$pattern" <<<"$headers" || { echo "$archive lacks $pattern" && status=1; }
  done
done
exit "$status"
