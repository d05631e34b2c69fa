#!/usr/bin/env bash
# Usage: compile_errors_test.sh CLANG
# What the field layer cannot hold must fail to compile, and say why.
set -euo pipefail

clang=$(realpath "$1")
status=0

# Usage: compile CODE
compile() {
  "$clang" -x c++ -std=c++20 -fsyntax-only -I. - 2>&1 <<END
#include "core/field/adx/adx.h"
#include "core/field/portable/portable.h"
#include "core/field/roots.h"
#include "core/sidh/prime.h"
using namespace isokex;
template <uint64_t kValue> using Small = OddPrime<Words<1>{kValue}, kHeadroomForFp>;
$1
END
}

# Usage: refuses CODE MESSAGE
refuses() {
  local output
  if output=$(compile "$1") || ! grep -qF "$2" <<<"$output"; then
    printf 'expected "%s" from: %s\n%s\n' "$2" "$1" "$output"
    status=1
  fi
}

compile 'auto Sound(Fp2<Portable<Small<11>>> a) { return SquareRoot(a * a); }'
refuses 'int bits = Small<12>::kBits;' 'the prime must be odd'
refuses 'constexpr auto kLong = [] { Words<33> n{1}; n[32] = 1; return n; }();
  int bits = OddPrime<kLong>::kBits;' 'the prime is too long'
refuses 'int e2 = sidh::SidhPrime<486, 301>::kE2;' 'raise kScalarWords'
refuses 'auto WithoutAssembly(Fp<Adx<Small<11>>> a) { return a * a; }' 'AdxAssembly'
refuses 'auto TooLarge(Fp2<Portable<Small<11>>, 16> a) { return a * a; }' 'FitsProduct'
refuses 'auto Root(Fp<Portable<Small<13>>> a) { return SquareRoot(a); }' 'need p = 3 mod 4'
refuses 'struct Partial : Portable<Small<11>> { static void Mul() {} }; Fp<Partial> a;' 'B::Mul('
exit "$status"
