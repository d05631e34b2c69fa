// This file says what a back end of the field arithmetic must supply.
// Everything above it is written once, as templates over a back end that is
// always called B.

#ifndef ISOKEX_CORE_FIELD_BACKEND_H_
#define ISOKEX_CORE_FIELD_BACKEND_H_

#include <concepts>
#include <cstdint>
#include <span>

#include "core/base/words.h"

namespace isokex {

// A back end computes on B::kLanes elements at once, modulo the OddPrime
// B::Prime. It keeps them in Montgomery form, times 2^B::kRadixBits.
//
// It knows nothing of bounds, which fp.h tracks in types: it must hold any
// value below Prime::kHeadroom times p, and return products below 2p. Only
// ToInteger shows a value, so inside it may keep looser or signed ones. No
// output overlaps an input. Every function takes constant time, but for the
// choice of a lane.
//
// It may also take two products at once, with MulBoth (fp2.h), TwoProducts2 and
// TwoSquares2 (two_products.h), have Wide and Twin, back ends of more lanes and
// of two on the same CPU, and need an Environment (environment.h).
template <class B>
concept FieldBackend = requires(
    // Limbs holds an element in every lane.
    typename B::Limbs& out, const typename B::Limbs& in,
    // Stored is an element of one lane, as tables hold it.
    const typename B::Stored& stored, const typename B::Prime::Integer& integer,
    int lane, uint64_t lane_bits) {
  requires B::kLanes >= 1 && B::kLanes < 64;
  requires B::kRadixBits > B::Prime::kBits;

  // These only change the layout. FromInteger is constexpr, and also takes the
  // longer Prime::Multiple. ToInteger is for values below 2p.
  { B::FromInteger(integer) } -> std::same_as<typename B::Stored>;
  { B::FromInteger(B::Prime::Multiple(1)) } -> std::same_as<typename B::Stored>;
  { B::ToInteger(stored) } -> std::same_as<typename B::Prime::Integer>;
  { B::Extract(in, lane) } -> std::same_as<typename B::Stored>;
  B::Insert(out, lane, stored);
  B::Broadcast(out, stored);
  // Exchanges the lanes whose bit is set.
  B::Swap(lane_bits, out, out);
  // Gives each entry to the lanes whose bits stand at its index. It reads all.
  B::LookUp(out, std::span(&stored, 1), &lane_bits);

  // These need not reduce. Sub may add its last argument, which is a multiple
  // of p above the subtrahend.
  B::Add(out, in, in);
  B::Sub(out, in, in, stored);

  B::Mul(out, in, in);
  B::Square(out, in);
  // These compute in Fp2, with i^2 = -1. Each real part comes before its
  // imaginary part, in the arguments and in memory.
  B::Mul2(out, out, in, in, in, in);
  B::Square2(out, out, in, in);
};

template <class B>
concept HasSpareLanes = requires { typename B::Wide; };
template <class B>
concept HasTwin = requires { typename B::Twin; };

// These are the limbs of an element of Fp2.
template <class Limbs>
struct PartsOf {
  Limbs& re;
  Limbs& im;
};

// This is an integer modulo B's prime, outside Montgomery form.
template <class B>
using IntegerOf = typename B::Prime::Integer;

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_BACKEND_H_
