// This file raises elements of Fp to an exponent that is public.

#ifndef ISOKEX_CORE_FIELD_POWER_H_
#define ISOKEX_CORE_FIELD_POWER_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/words.h"
#include "core/field/fp.h"

namespace isokex {

// It uses sliding windows, and is constant-time in a. kExponent is a Words.
template <auto kExponent, class B>
Fp<B> RaiseTo(const Fp<B>& a) {
  constexpr int kWindow = 5;
  std::array<Fp<B>, 1 << (kWindow - 1)> odd_powers;
  odd_powers[0] = a;
  const Fp<B> square = Square(a);
  for (size_t i = 1; i < odd_powers.size(); ++i)
    odd_powers[i] = odd_powers[i - 1] * square;

  Fp<B> power = Fp<B>::One();
  for (int left = BitLengthVartime(kExponent); left > 0;) {
    int width = BitsAt(kExponent, left - 1, 1) ? std::min(kWindow, left) : 1;
    while (width > 1 && !BitsAt(kExponent, left - width, 1)) --width;
    left -= width;
    for (int i = 0; i < width; ++i) power = Square(power);
    if (const uint64_t digit = BitsAt(kExponent, left, width)) {
      power = power * odd_powers[digit / 2];
    }
  }
  return power;
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_POWER_H_
