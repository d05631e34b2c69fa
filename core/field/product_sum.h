// This file sums products in Fp. Where the back end reduces such a sum only
// once, each term after the first costs about half a product.

#ifndef ISOKEX_CORE_FIELD_PRODUCT_SUM_H_
#define ISOKEX_CORE_FIELD_PRODUCT_SUM_H_

#include <array>
#include <cstddef>
#include <span>

#include "core/field/fp.h"

namespace isokex {

inline constexpr int kMaxProductTerms = 12;

template <class Limbs>
struct ProductTerm {
  const Limbs* a;
  const Limbs* b;
};

template <class B>
inline constexpr bool kReducesSumsOnce =
    requires(typename B::Limbs out) { B::SumOfProducts(out, {}); };

// It refers to the factors, which must outlive it.
template <class B>
class ProductSum {
 public:
  // This may be called at most kMaxProductTerms times.
  template <int kA, int kB>
  ProductSum& Add(const Fp<B, kA>& a, const Fp<B, kB>& b) {
    static_assert(kMaxProductTerms * kA * kB <= B::Prime::kHeadroom);
    terms_[count_++] = {&a.limbs, &b.limbs};
    return *this;
  }

  // The sum must have at least one term.
  Fp<B> Total() const {
    Fp<B> total;
    if (count_ == 1) {
      B::Mul(total.limbs, *terms_[0].a, *terms_[0].b);
    } else if constexpr (kReducesSumsOnce<B>) {
      B::SumOfProducts(total.limbs, std::span(terms_.data(), count_));
    } else {
      AddReducedProducts(total);
    }
    return total;
  }

 private:
  [[gnu::noinline]] void AddReducedProducts(Fp<B>& total) const {
    typename B::Limbs sums[2], product;
    B::Mul(sums[0], *terms_[0].a, *terms_[0].b);
    for (size_t i = 1; i < count_; ++i) {
      B::Mul(product, *terms_[i].a, *terms_[i].b);
      B::Add(sums[i % 2], sums[1 - i % 2], product);
    }
    const typename B::Limbs& sum = sums[1 - count_ % 2];
    if constexpr (requires { requires B::kAlwaysReduces; }) {
      total.limbs = sum;
    } else {
      B::Mul(total.limbs, sum, Fp<B>::One().limbs);
    }
  }

  std::array<ProductTerm<typename B::Limbs>, kMaxProductTerms> terms_;
  size_t count_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_PRODUCT_SUM_H_
