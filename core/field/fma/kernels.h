// This file defines the members of FmaBackend. It must be compiled for FMA and
// vectors of the back end's width, and without contraction.

#ifndef ISOKEX_CORE_FIELD_FMA_KERNELS_H_
#define ISOKEX_CORE_FIELD_FMA_KERNELS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "core/field/fma/columns.h"
#include "core/field/fma/dense_reduction.h"
#include "core/field/fma/fma_backend.h"
#include "core/field/fma/layout.h"
#include "core/field/fma/limb_plan.h"
#include "core/field/fma/products.h"
#include "core/field/fma/sparse_reduction.h"
#include "core/field/product_sum.h"

namespace isokex {
namespace fma {

template <class P, int kLanes>
class Kernels {
 public:
  using L = Layout<P, kLanes>;
  using Limbs = typename L::Limbs;
  using Stored = typename L::Stored;
  using Terms = std::span<const ProductTerm<Limbs>>;

  static void Broadcast(Limbs& out, const Stored& a) {
#pragma unroll
    for (size_t i = 0; i < kN; ++i) Write(out)[i] = C::Splat(a.limb[i]);
  }

  // Sums are carried, which costs a ladder about 2%. So the limbs of all
  // elements have one bound, whatever the bound of their values.
  static void Add(Limbs& out, const Limbs& a, const Limbs& b) {
    C::template Carry<kN>(Write(out),
                          [&](size_t i) { return Read(a)[i] + Read(b)[i]; });
  }
  static void Sub(Limbs& out, const Limbs& a, const Limbs& b) {
    C::template Carry<kN>(Write(out),
                          [&](size_t i) { return Read(a)[i] - Read(b)[i]; });
  }

  static void Swap(uint64_t lanes, Limbs& a, Limbs& b) {
    const Bits mask = MaskOf(lanes);
#pragma unroll
    for (size_t i = 0; i < kN; ++i) {
      const Bits first = BitsOf(Read(a)[i]), second = BitsOf(Read(b)[i]);
      const Bits difference = (first ^ second) & mask;
      Write(a)[i] = __builtin_bit_cast(Vector, first ^ difference);
      Write(b)[i] = __builtin_bit_cast(Vector, second ^ difference);
    }
  }

  static void LookUp(Limbs& out, std::span<const Stored> table,
                     const uint64_t* lanes) {
    Bits chosen[kN] = {};
    for (size_t i = 0; i < table.size(); ++i) {
      const Bits mask = MaskOf(lanes[i]);
#pragma unroll
      for (size_t j = 0; j < kN; ++j)
        chosen[j] |= BitsOf(C::Splat(table[i].limb[j])) & mask;
    }
#pragma unroll
    for (size_t j = 0; j < kN; ++j)
      Write(out)[j] = __builtin_bit_cast(Vector, chosen[j]);
  }

  static void Mul(Limbs& out, const Limbs& a, const Limbs& b) {
    Vector wide[1][2 * kN];
    Multiply::template Mul<kN>(wide[0], Read(a), Read(b));
    Reduce({Write(out)}, wide);
  }

  static void Square(Limbs& out, const Limbs& a) {
    Vector wide[1][2 * kN];
    Multiply::template Square<kN>(wide[0], Read(a));
    Reduce({Write(out)}, wide);
  }

  // The columns are carried whenever they could not take what comes next.
  static void SumOfProducts(Limbs& out, Terms terms) {
    Vector wide[1][2 * kN];
    Vector* const sum = wide[0];
    int load = kPlan.ProductLoad(1);
    const auto make_room = [&](int more) {
      load += more;
      if (load <= kPlan.MostLoad()) return;
      CarryWide(sum);
      load = kCarriedLoad + more;
    };
    Multiply::template Mul<kN>(sum, Read(*terms[0].a), Read(*terms[0].b));
    for (const ProductTerm<Limbs>& term : terms.subspan(1)) {
      make_room(kPlan.ProductLoad(1));
      Multiply::template MulAdd<kN>(sum, Read(*term.a), Read(*term.b), sum);
    }
    make_room(kPlan.ReductionLoad());
    Reduce({Write(out)}, wide);
  }

  // Takes three products, in Gauss's arrangement, and two reductions. A prime
  // that is meant for Fp may lack the room, and then takes four products.
  static void Mul2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1,
                   const Limbs& b0, const Limbs& b1) {
    if constexpr (kPlan.HoldsGauss()) {
      Vector a_sum[kN], first[kN], second[kN], wide[2][2 * kN];
#pragma unroll
      for (size_t i = 0; i < kN; ++i) {
        a_sum[i] = Read(a0)[i] + Read(a1)[i];
        first[i] = -Read(b0)[i] - Read(b1)[i];
        second[i] = Read(b1)[i] - Read(b0)[i];
      }
      Multiply::template Mul<kN>(wide[1], a_sum, Read(b0));
      Multiply::template MulAdd<kN>(wide[0], Read(a1), first, wide[1]);
      Multiply::template MulAdd<kN>(wide[1], Read(a0), second, wide[1]);
      Reduce({Write(re), Write(im)}, wide);
    } else {
      Limbs minus_b1;
      for (size_t i = 0; i < kN; ++i) Write(minus_b1)[i] = -Read(b1)[i];
      const ProductTerm<Limbs> terms[2][2] = {{{&a0, &b0}, {&a1, &minus_b1}},
                                              {{&a0, &b1}, {&a1, &b0}}};
      SumOfProducts(re, terms[0]);
      SumOfProducts(im, terms[1]);
    }
  }

  // Computes (a0 + a1) (a0 - a1) and 2 a0 a1. The first also has only the
  // weight 2. At each place, the sizes of the sum and the difference add up to
  // at most two limbs, and a column takes both products of any two places.
  static void Square2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1) {
    if constexpr (kPlan.HoldsGauss()) {
      Vector sum[kN], difference[kN], twice[kN], wide[2][2 * kN];
#pragma unroll
      for (size_t i = 0; i < kN; ++i) {
        twice[i] = Read(a0)[i] + Read(a0)[i];
        sum[i] = Read(a0)[i] + Read(a1)[i];
        difference[i] = Read(a0)[i] - Read(a1)[i];
      }
      Multiply::template Mul<kN>(wide[1], twice, Read(a1));
      Multiply::template Mul<kN>(wide[0], sum, difference);
      Reduce({Write(re), Write(im)}, wide);
    } else {
      Mul2(re, im, a0, a1, a0, a1);
    }
  }

 private:
  static constexpr LimbPlan kPlan = L::kPlan;
  static constexpr size_t kN = L::kLimbs;
  // A column that has just been carried has at most this load.
  static constexpr int kCarriedLoad = 3;
  static_assert(kPlan.Holds(1, 1));
  static_assert(kCarriedLoad +
                    std::max(kPlan.ProductLoad(1), kPlan.ReductionLoad()) <=
                kPlan.MostLoad());

  using C = Columns<kLanes, L::kLimbBits>;
  using Multiply = Products<kLanes, L::kLimbBits>;
  using Reduction = std::conditional_t<kPlan.IsSparse(), SparseReduction<L>,
                                       DenseReduction<L>>;
  using Vector = typename C::Vector;
  // NOLINTNEXTLINE(modernize-use-using): the size is a template's argument.
  typedef uint64_t Bits __attribute__((vector_size(8 * kLanes)));

  static const Vector* Read(const Limbs& a) {
    return reinterpret_cast<const Vector*>(a.limb);
  }
  static Vector* Write(Limbs& a) { return reinterpret_cast<Vector*>(a.limb); }
  static Bits BitsOf(Vector a) { return __builtin_bit_cast(Bits, a); }

  // Returns all ones in these lanes. The compiler is not told, or it might
  // branch, or mask a load.
  static Bits MaskOf(uint64_t lanes) {
    Bits place;
    for (int lane = 0; lane < kLanes; ++lane) place[lane] = lane;
    uint64_t one = 1;
    __asm__("" : "+r"(one));
    const Bits bit = (Bits{} + lanes) >> place & one;
#if __has_feature(memory_sanitizer)
    // Of a negative, MSan marks only the lowest bit, which no limb has set.
    return __builtin_bit_cast(Bits, bit != 0);
#else
    return -bit;
#endif
  }

  [[gnu::noinline]] static void CarryWide(Vector* wide) {
    C::template Carry<2 * kN>(wide, [&](size_t i) { return wide[i]; });
  }

  template <size_t kCount>
  static void Reduce(Vector* const (&out)[kCount],
                     Vector (&wide)[kCount][2 * kN]) {
    Reduction::Reduce(out, wide, kCount);
  }
};

}  // namespace fma

template <class P, int kWidth>
void FmaBackend<P, kWidth>::Broadcast(Limbs& out, const Stored& a) {
  fma::Kernels<P, kWidth>::Broadcast(out, a);
}

template <class P, int kWidth>
void FmaBackend<P, kWidth>::Add(Limbs& out, const Limbs& a, const Limbs& b) {
  fma::Kernels<P, kWidth>::Add(out, a, b);
}

template <class P, int kWidth>
void FmaBackend<P, kWidth>::Sub(Limbs& out, const Limbs& a, const Limbs& b,
                                const Stored& /*offset*/) {
  fma::Kernels<P, kWidth>::Sub(out, a, b);
}

template <class P, int kWidth>
void FmaBackend<P, kWidth>::Swap(uint64_t lanes, Limbs& a, Limbs& b) {
  fma::Kernels<P, kWidth>::Swap(lanes, a, b);
}

template <class P, int kWidth>
void FmaBackend<P, kWidth>::LookUp(Limbs& out, std::span<const Stored> table,
                                   const uint64_t* lanes) {
  fma::Kernels<P, kWidth>::LookUp(out, table, lanes);
}

template <class P, int kWidth>
void FmaBackend<P, kWidth>::Mul(Limbs& out, const Limbs& a, const Limbs& b) {
  fma::Kernels<P, kWidth>::Mul(out, a, b);
}

template <class P, int kWidth>
void FmaBackend<P, kWidth>::Square(Limbs& out, const Limbs& a) {
  fma::Kernels<P, kWidth>::Square(out, a);
}

template <class P, int kWidth>
void FmaBackend<P, kWidth>::SumOfProducts(
    Limbs& out, std::span<const ProductTerm<Limbs>> terms) {
  fma::Kernels<P, kWidth>::SumOfProducts(out, terms);
}

template <class P, int kWidth>
void FmaBackend<P, kWidth>::Mul2(Limbs& re, Limbs& im, const Limbs& a0,
                                 const Limbs& a1, const Limbs& b0,
                                 const Limbs& b1) {
  fma::Kernels<P, kWidth>::Mul2(re, im, a0, a1, b0, b1);
}

template <class P, int kWidth>
void FmaBackend<P, kWidth>::Square2(Limbs& re, Limbs& im, const Limbs& a0,
                                    const Limbs& a1) {
  fma::Kernels<P, kWidth>::Square2(re, im, a0, a1);
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_FMA_KERNELS_H_
