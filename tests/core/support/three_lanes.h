// A back end of three portable lanes, which shows that the algorithms assume
// neither one lane nor eight, nor anything about vectors.

#ifndef ISOKEX_TESTS_CORE_SUPPORT_THREE_LANES_H_
#define ISOKEX_TESTS_CORE_SUPPORT_THREE_LANES_H_

#include <array>
#include <cstdint>
#include <span>

#include "core/field/portable/portable.h"

namespace isokex {

template <class P>
struct ThreeLanes {
  using One = Portable<P>;
  using Prime = P;
  static constexpr int kLanes = 3;
  static constexpr int kRadixBits = One::kRadixBits;
  using Stored = typename One::Stored;
  using Limbs = std::array<Stored, kLanes>;

  template <size_t N>
  static constexpr Stored FromInteger(const Words<N>& n) {
    return One::FromInteger(n);
  }
  static Stored ToInteger(const Stored& stored) { return stored; }
  static Stored Extract(const Limbs& a, int lane) { return a[lane]; }
  static void Insert(Limbs& out, int lane, const Stored& a) { out[lane] = a; }
  static void Broadcast(Limbs& out, const Stored& a) { out.fill(a); }

  template <class Step>
  [[gnu::noinline]] static void Each(Step step) {
    for (int i = 0; i < kLanes; ++i) step(i);
  }
  static void Add(Limbs& out, const Limbs& a, const Limbs& b) {
    Each([&](int i) { One::Add(out[i], a[i], b[i]); });
  }
  static void Sub(Limbs& out, const Limbs& a, const Limbs& b,
                  const Stored& offset) {
    Each([&](int i) { One::Sub(out[i], a[i], b[i], offset); });
  }
  static void Swap(uint64_t lanes, Limbs& a, Limbs& b) {
    Each([&](int i) { One::Swap(lanes >> i & 1, a[i], b[i]); });
  }
  static void LookUp(Limbs& out, std::span<const Stored> table,
                     const uint64_t* lanes) {
    out = {};
    for (size_t entry = 0; entry < table.size(); ++entry) {
      Limbs all;
      Broadcast(all, table[entry]);
      Swap(lanes[entry], out, all);
    }
  }
  static void Mul(Limbs& out, const Limbs& a, const Limbs& b) {
    Each([&](int i) { One::Mul(out[i], a[i], b[i]); });
  }
  static void Square(Limbs& out, const Limbs& a) { Mul(out, a, a); }
  static void Mul2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1,
                   const Limbs& b0, const Limbs& b1) {
    Each([&](int i) { One::Mul2(re[i], im[i], a0[i], a1[i], b0[i], b1[i]); });
  }
  static void Square2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1) {
    Each([&](int i) { One::Square2(re[i], im[i], a0[i], a1[i]); });
  }
};

}  // namespace isokex

#endif  // ISOKEX_TESTS_CORE_SUPPORT_THREE_LANES_H_
