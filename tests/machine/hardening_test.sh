#!/usr/bin/env bash
# Usage: hardening_test.sh READELF PROGRAM...
set -euo pipefail

readelf=$1
shift
status=0

# Usage: expect FILE PROPERTY PATTERN
expect() {
  local headers
  headers=$("$readelf" --wide --segments --sections --dynamic --dyn-syms "$1")
  grep -Eq "$3" <<<"$headers" || { echo "$1 lacks $2" && status=1; }
}

for program in "$@"; do
  expect "$program" 'position independence' '\(FLAGS_1\).* PIE'
  expect "$program" 'read-only relocations' '^ *GNU_RELRO '
  expect "$program" 'immediate binding' '\(FLAGS_1\).* NOW'
  expect "$program" 'a non-executable stack' '^ *GNU_STACK .* RW  '
  expect "$program" 'stack protection' ' __stack_chk_fail'
done
# The assembly asks for it itself, for those who link the core with their own flags.
expect core/sidh/primes/libp434.a 'a non-executable stack' '\.note\.GNU-stack +PROGBITS( +[0-9a-f]+){4} +0 '
exit "$status"
