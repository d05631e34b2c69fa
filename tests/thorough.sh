#!/usr/bin/env bash
# Usage: tests/thorough.sh [constant-time|sanitizers|fuzz|aarch64|cluster]...
# The checks that are too slow for CI: the named ones, or all. Run them before a release.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."

constant_time() {
  tools/apt_install.sh libc6-dbg
  ./bazelw test --test_timeout=3600 //tests/constant_time:{valgrind,msan_full}_test
}

# The tests under ASan and UBSan, then the lines that they never reach.
sanitizers() {
  local llvm objects
  llvm=$(tools/env/install.sh libraries)/bin
  profiles=$(mktemp -d)
  trap 'rm -rf "$profiles"' EXIT
  # %c keeps the counts of servers that are killed, and the sandbox would hide the folder.
  ./bazelw test --config=sanitize --test_timeout=3600 --test_tag_filters=-unsanitized \
    --test_env=ISOKEX_RUNNERS=adx,three_lanes,emulated_packed \
    --strategy=TestRunner=local --test_env="LLVM_PROFILE_FILE=$profiles/%c%p.profraw" //...
  "$llvm/llvm-profdata" merge --sparse --output="$profiles/all" "$profiles"/*.profraw
  mapfile -t objects < <(printf -- '--object=%s\n' bazel-bin/cli/isokex \
    bazel-bin/tests/{core,keys,library,operations,service}/*_test)
  "$llvm/llvm-cov" export --format=lcov --instr-profile="$profiles/all" \
    bazel-bin/service/isokexd "${objects[@]}" | awk -f tools/line_coverage.awk
}

fuzz() {
  ./bazelw test --config=sanitize --test_timeout=3600 --test_output=all \
    --test_arg={-seed=0,-runs=-1,-max_total_time=600,-verbosity=0,-print_final_stats=1} //tests/fuzz
}

if (($# == 0)); then set -- constant-time sanitizers fuzz aarch64 cluster; fi
for check in "$@"; do
  case $check in
    constant-time | sanitizers | fuzz) "${check/-/_}" ;;
    aarch64) tests/aarch64/run.sh assembly packages answers traces core ;;
    cluster) tests/deploy/cluster.sh ;;
    *) sed -n '2s/# //p' "$0" >&2 && exit 2 ;;
  esac
done
