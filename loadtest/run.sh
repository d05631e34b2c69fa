#!/usr/bin/env bash
# Usage: loadtest/run.sh SCENARIO [FLAG]...
# See --help, or docs/load-testing.md.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
(cd "$root" && ./bazelw build --show_result=0 //cli:isokex //service:isokexd) || exit 2
PYTHONPATH=$root exec "$("$root/tools/env/install.sh" tools)/bin/python3" -P -m loadtest.main "$@"
