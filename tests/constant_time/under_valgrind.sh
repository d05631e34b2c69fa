#!/usr/bin/env bash
# Usage: under_valgrind.sh VALGRIND TEST
# The test counts Valgrind's errors itself, since two of them are planted.
set -euo pipefail

exec "$(readlink -f "$1")" --quiet --error-limit=no --leak-check=no "$2"
