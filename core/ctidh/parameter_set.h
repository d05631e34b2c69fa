// A parameter set of CTIDH (Banegas, Bernstein, Campos, Chou, Lange, Meyer,
// Smith and Sotakova, 2021) is a prime, and the private keys that it allows.

#ifndef ISOKEX_CORE_CTIDH_PARAMETER_SET_H_
#define ISOKEX_CORE_CTIDH_PARAMETER_SET_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/backends/names.h"
#include "core/backends/selection.h"
#include "core/ctidh/prime.h"

namespace isokex::ctidh {

class Arithmetic;

// primes/BUILD compiles an instance for each prime and field.
template <class B>
const Arithmetic& ArithmeticOf();

using Selection = SelectionOf<Arithmetic>;

// selection.h defines this. A file that saw both that definition and the one of
// ArithmeticOf would compile the arithmetic for every back end.
template <class P>
Selection SelectOnPrime(Backend backend);

// A batch is a run of neighbouring degrees. The absolute values of their
// exponents in a private key sum to at most `bound`, and an action takes
// exactly that many steps for them.
struct Batch {
  size_t size;
  int bound;
};

inline constexpr size_t kMaxBatches = 24;

struct ParameterSet {
  // Returns the size of public keys and secrets, which fill whole words.
  size_t KeyBytes() const {
    return 8 * static_cast<size_t>(BitLengthVartime(p) / 64 + 1);
  }

  std::string_view prime_name;
  Number p;
  std::span<const uint16_t> degrees;  // They are in rising order.
  std::span<const Batch> batches;
  // The back end must be one of AvailableBackends.
  Selection (*select)(Backend backend);
  // The self-test expects this in the lowest word of Arithmetic::Exercise.
  uint64_t known_answer;
  // An action takes roughly this long on the adx back end at 3 GHz.
  uint32_t action_micros;
  std::string_view security_note;
};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_PARAMETER_SET_H_
