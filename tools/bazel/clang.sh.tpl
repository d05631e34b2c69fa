#!/usr/bin/env bash
# Runs the pinned clang, with the libraries' headers precompiled. Parsing them would otherwise take
# a quarter of the build. They are compiled on first use, since only a file's final flags say which
# sanitizers and libraries it has. All that they depend on is pinned, so they never go stale.
set -euo pipefail

clang="{prefix}/bin/clang"
headers=$(dirname "${BASH_SOURCE[0]}")/precompiled.h

# Abseil's flags define NOMINMAX. A file with flags for the CPU would lose that CPU's macros.
if [[ " $* " != *" -std=c++"*" -DNOMINMAX "* || " $* " == *" -m"[af]* ]]; then exec "$clang" "$@"; fi

# These are all the flags that change the meaning of the headers.
mapfile -t flags < <(printf '%s\n' "$@" |
  grep -E '^-(std=|fsanitize=|D(NDEBUG|NOMINMAX|GTEST_|PROTOBUF_))' | sort -u)
name=$(sha256sum <<<"$clang ${flags[*]} $(<"$headers")")
compiled="{precompiled}/${name:0:12}"
if [[ ! -e $compiled.pch ]]; then
  exec {lock}>"$compiled.lock"
  flock "$lock"
  if [[ ! -e $compiled.pch ]]; then
    cat "$headers" >"$compiled.h"
    "$clang" -O2 -fPIC "${flags[@]}" -fpch-instantiate-templates -xc++-header -c "$compiled.h" -o "$compiled.pch"
  fi
  exec {lock}>&-
fi
# Validation would refuse another level of optimisation.
exec "$clang" -include-pch "$compiled.pch" -Xclang -fno-validate-pch "$@"
