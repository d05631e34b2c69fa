// This file defines the members of PackedBackend, for any instructions.

#ifndef ISOKEX_CORE_FIELD_PACKED_PACKED_KERNELS_H_
#define ISOKEX_CORE_FIELD_PACKED_PACKED_KERNELS_H_

#include <cstdint>
#include <span>
#include <type_traits>

#include "core/base/secret.h"
#include "core/field/packed/folding_kernels.h"
#include "core/field/packed/packed_backend.h"
#include "core/field/packed/packed_numbers.h"
#include "core/field/packed/pair_kernels.h"

namespace isokex {

template <class P, class S>
using PackedProducts =
    std::conditional_t<PackedBackend<P, S>::kFolds, FoldingKernels<P, S>,
                       PairKernels<P, S>>;

template <class P, class S>
void PackedBackend<P, S>::Copy(Limbs& out, const Limbs& a) {
  using N = PackedNumbers<P, S>;
  N::Write(out, N::Read(a));
}

template <class P, class S>
void PackedBackend<P, S>::Broadcast(Limbs& out, const Stored& a) {
  using N = PackedNumbers<P, S>;
  N::Write(out, N::Read(a));
}

template <class P, class S>
void PackedBackend<P, S>::Add(Limbs& out, const Limbs& a, const Limbs& b) {
  using N = PackedNumbers<P, S>;
  N::Write(out, N::Carried(N::Sum(N::Read(a), N::Read(b))));
}

template <class P, class S>
void PackedBackend<P, S>::Sub(Limbs& out, const Limbs& a, const Limbs& b,
                              const Stored& offset) {
  using N = PackedNumbers<P, S>;
  N::Write(out, N::Carried(N::Difference(N::Sum(N::Read(a), N::Minuend(offset)),
                                         N::Read(b))));
}

template <class P, class S>
void PackedBackend<P, S>::Swap(uint64_t lanes, Limbs& a, Limbs& b) {
  using N = PackedNumbers<P, S>;
  const uint64_t all = WordMask(lanes);
  const auto first = N::Read(a), second = N::Read(b);
#pragma unroll
  for (size_t i = 0; i < kVectors; ++i) {
    S::Store(&a.limb[8 * i], S::Blend(all, second[i], first[i]));
    S::Store(&b.limb[8 * i], S::Blend(all, first[i], second[i]));
  }
}

template <class P, class S>
void PackedBackend<P, S>::LookUp(Limbs& out, std::span<const Stored> table,
                                 const uint64_t* lanes) {
  using N = PackedNumbers<P, S>;
  typename N::Number chosen = {};
  for (size_t i = 0; i < table.size(); ++i) {
    const auto mask = S::Splat(WordMask(lanes[i]));
    const auto entry = N::Read(table[i]);
#pragma unroll
    for (size_t j = 0; j < kVectors; ++j)
      chosen[j] = S::Or(chosen[j], S::And(mask, entry[j]));
  }
  N::Write(out, chosen);
}

template <class P, class S>
void PackedBackend<P, S>::Mul(Limbs& out, const Limbs& a, const Limbs& b) {
  PackedProducts<P, S>::Mul(out, a, b);
}

template <class P, class S>
void PackedBackend<P, S>::MulBoth(Limbs& out0, Limbs& out1, const Limbs& a0,
                                  const Limbs& a1, const Limbs& b0,
                                  const Limbs& b1)
  requires(!kFolds)
{
  PackedProducts<P, S>::MulBoth(out0, out1, a0, a1, b0, b1);
}

template <class P, class S>
void PackedBackend<P, S>::SumOfProducts(
    Limbs& out, std::span<const ProductTerm<Limbs>> terms)
  requires kFolds
{
  PackedProducts<P, S>::SumOfProducts(out, terms);
}

template <class P, class S>
void PackedBackend<P, S>::Mul2(Limbs& re, Limbs& im, const Limbs& a0,
                               const Limbs& a1, const Limbs& b0,
                               const Limbs& b1) {
  PackedProducts<P, S>::Mul2(re, im, a0, a1, b0, b1);
}

template <class P, class S>
void PackedBackend<P, S>::Square2(Limbs& re, Limbs& im, const Limbs& a0,
                                  const Limbs& a1) {
  PackedProducts<P, S>::Square2(re, im, a0, a1);
}

template <class P, class S>
void PackedBackend<P, S>::TwoProducts2(Out ab, Out cd, In a, In b, In c, In d)
  requires(!kFolds)
{
  PairKernels<P, S>::TwoProducts2(ab, cd, a, b, c, d);
}

template <class P, class S>
void PackedBackend<P, S>::TwoSquares2(Out aa, Out bb, In a, In b)
  requires(!kFolds)
{
  PairKernels<P, S>::TwoSquares2(aa, bb, a, b);
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_PACKED_PACKED_KERNELS_H_
