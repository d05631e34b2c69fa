#!/usr/bin/env bash
# Prints the prefix of a static libcrypto for aarch64, which conda-forge lacks, building it on first use.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tools/env/build_once.sh
source "$here/../build_once.sh"

# The library takes from OpenSSL only cSHAKE, PEM and DER, and the names of foreign keys for its errors.
unused=(apps argon2 aria async autoload-config bf blake2 camellia cast chacha cmac cmp cms comp ct des
  dgram dh docs dso ec2m ecx engine http idea legacy md4 mdc2 ml-dsa ml-kem module ocb ocsp poly1305
  quic rc2 rc4 rfc3779 rmd160 scrypt seed shared siphash siv slh-dsa sm2 sm3 sm4 sock srp tests
  thread-pool ts ui-console whirlpool)

build() {
  local tools clang
  tools=$("$here/../install.sh" aarch64)/bin
  clang=$("$here/../install.sh" libraries)/bin
  "$tools/cargo" vendor --quiet --locked --manifest-path "$here/Cargo.toml" "$scratch"
  cd "$scratch/openssl-src/openssl"
  # Nothing can exist below /dev/null, so the library finds no settings or modules there.
  env -u CPPFLAGS -u LDFLAGS CC="$clang/clang $("$here/flags.sh")" CFLAGS='-O1 -ffunction-sections' \
    AR="$clang/llvm-ar" RANLIB="$clang/llvm-ranlib" "$tools/perl" Configure linux-aarch64 \
    --prefix=/dev/null --openssldir=/dev/null no-asm no-makedepend "${unused[@]/#/no-}" >/dev/null
  # This step prints a page of harmless warnings.
  "$tools/make" --jobs="$(nproc)" build_generated &>log || { tail log && return 1; }
  "$tools/make" --silent --jobs="$(nproc)" libcrypto.a
  mv libcrypto.a LICENSE.txt "$prefix"
  mkdir -p "$prefix/include/openssl"
  mv include/openssl/*.h "$prefix/include/openssl"
}

build_once aarch64_openssl "$here"/{Cargo.lock,flags.sh,openssl.sh} "$here"/../{aarch64,libraries}.txt
