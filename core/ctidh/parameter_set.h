// A parameter set of CTIDH (Banegas, Bernstein, Campos, Chou, Lange, Meyer,
// Smith and Sotakova, 2021): a prime, and the private keys that it allows.

#ifndef ISOKEX_CORE_CTIDH_PARAMETER_SET_H_
#define ISOKEX_CORE_CTIDH_PARAMETER_SET_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/ctidh/prime.h"
#include "core/field/adx/strip_adx.h"
#include "core/field/packed/packed_backend.h"
#include "core/field/portable/portable.h"
#include "core/field/tiled/tiled_backend.h"

namespace isokex::ctidh {

class Arithmetic;

template <class B>
const Arithmetic& ArithmeticOf();

// One for each back end, which primes/BUILD compiles. A missing one is null.
struct Instances {
  using Getter = const Arithmetic& (*)();

  Getter portable;
  Getter adx;
  Getter packed;
  Getter avx512ifma;
  Getter avx512f;
};

template <class P>
inline constexpr Instances kInstances = {
    ArithmeticOf<Portable<P>>,
#ifdef __x86_64__
    ArithmeticOf<StripAdx<P>>,
    ArithmeticOf<Packed<P>>,
    ArithmeticOf<TiledIfma<P>>,
    // Longer products do not fit its registers, and lose to the assembly.
    []() -> Instances::Getter {
      if constexpr (P::kBits < 512)
        return ArithmeticOf<Avx512F<P>>;
      else
        return nullptr;
    }(),
#endif
};

// Neighbouring degrees. The absolute values of their exponents in a private key
// sum to at most `bound`, and an action takes exactly that many steps for them.
struct Batch {
  size_t size;
  int bound;
};

inline constexpr size_t kMaxBatches = 24;

struct ParameterSet {
  // Of public keys and secrets, which fill whole words.
  size_t KeyBytes() const {
    return 8 * static_cast<size_t>(BitLengthVartime(p) / 64 + 1);
  }

  std::string_view prime_name;
  Number p;
  std::span<const uint16_t> degrees;  // Rising.
  std::span<const Batch> batches;
  Instances instances;
  // The lowest word of Arithmetic::Exercise.
  uint64_t known_answer;
  // The fewest requests that IFMA finishes sooner in lanes than one at a time.
  size_t ifma_break_even;
  // Roughly, for an action on the adx back end at 3 GHz.
  uint32_t action_micros;
  std::string_view security_note;
};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_PARAMETER_SET_H_
