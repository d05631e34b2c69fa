#!/usr/bin/env bash
# Prints the prefix of AWS-LC as Cargo.lock pins it, building it on first use.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
clang=$("$here/../install.sh" libraries)/bin
cache=${clang%/env/*}
# Named after all that shapes it, as the other environments are.
recipe=$(cat "$here"/{Cargo.toml,Cargo.lock,build.sh} "$here"/../{rust,libraries}.txt | sha256sum)
prefix=$cache/env/aws_lc-${recipe:0:12}

build() {
  local rust out manifest
  rust=$("$here/../install.sh" rust)/bin
  rm -rf "$prefix"
  mkdir -p "$prefix"/{lib,target}
  # Seeding from the jitter of the CPU would delay each process's first key. The kernel seeds instead.
  env -u CFLAGS -u CPPFLAGS -u RUSTFLAGS RUSTC="$rust/rustc" CC="$clang/clang" AR="$clang/llvm-ar" \
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER="$clang/clang" \
    AWS_LC_SYS_USE_SYSTEM=0 AWS_LC_SYS_NO_JITTER_ENTROPY=1 \
    "$rust/cargo" build --quiet --release --locked --message-format=json-render-diagnostics \
    --manifest-path "$here/Cargo.toml" --target-dir "$prefix/target" >"$prefix/target/messages"
  out=$(dirname "$prefix"/target/release/build/aws-lc-sys-*/out/include)
  mv "$out/include" "$prefix/include"
  mv "$out"/libaws_lc_*_crypto.a "$prefix/lib/libaws_lc.a"
  # The packages ship the crate's licence, which lies in Cargo's own cache.
  manifest=$(grep -m1 -o '"manifest_path":"[^"]*/aws-lc-sys-[^"]*"' "$prefix/target/messages" | cut -d'"' -f4)
  cp "$(dirname "$manifest")/LICENSE" "$prefix"
  rm -rf "$prefix/target"
  touch "$prefix/.complete"
}

if [[ ! -e $prefix/.complete ]]; then
  exec {lock}>"$cache/env/aws_lc.lock"
  flock "$lock"
  if [[ ! -e $prefix/.complete ]]; then
    echo "isokex: building AWS-LC into $prefix" >&2
    build >&2
  fi
fi
echo "$prefix"
