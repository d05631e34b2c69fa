#!/usr/bin/env bash
# Usage: build.sh x86_64|aarch64
# Prints the prefix of AWS-LC as Cargo.lock pins it, building it on first use.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tools/env/build_once.sh
source "$here/../build_once.sh"
cpu=${1:?usage: build.sh x86_64|aarch64}
pins=rust
recipe=("$here"/{Cargo.toml,Cargo.lock,build.sh,../libraries.txt})
if [[ $cpu == aarch64 ]]; then
  pins=aarch64
  recipe+=("$here/../aarch64/flags.sh")
fi

build() {
  local clang rust flags='' out manifest
  clang=$("$here/../install.sh" libraries)/bin
  rust=$("$here/../install.sh" "$pins")/bin
  if [[ $cpu == aarch64 ]]; then flags=$("$here/../aarch64/flags.sh"); fi
  # Seeding from the jitter of the CPU would delay each process's first key. The kernel seeds instead.
  env -u CFLAGS -u CPPFLAGS -u RUSTFLAGS RUSTC="$rust/rustc" CC="$clang/clang" AR="$clang/llvm-ar" \
    CFLAGS_aarch64_unknown_linux_gnu="$flags" CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER="$clang/clang" \
    AWS_LC_SYS_USE_SYSTEM=0 AWS_LC_SYS_NO_JITTER_ENTROPY=1 \
    "$rust/cargo" build --quiet --release --locked --message-format=json-render-diagnostics \
    --manifest-path "$here/Cargo.toml" --target "$cpu-unknown-linux-gnu" --target-dir "$scratch" \
    >"$scratch/messages"
  out=$(dirname "$scratch/$cpu"-*/release/build/aws-lc-sys-*/out/include)
  mv "$out/include" "$prefix/include"
  mv "$out"/libaws_lc_*_crypto.a "$prefix/libaws_lc.a"
  # The packages ship the crate's licence, which lies in Cargo's own cache.
  manifest=$(grep -m1 -o '"manifest_path":"[^"]*/aws-lc-sys-[^"]*"' "$scratch/messages" | cut -d'"' -f4)
  cp "$(dirname "$manifest")/LICENSE" "$prefix"
}

build_once "aws_lc_$cpu" "${recipe[@]}" "$here/../$pins.txt"
