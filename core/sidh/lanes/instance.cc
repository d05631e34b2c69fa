// SIDH's templates, compiled once for each ISOKEX_PRIME and ISOKEX_BACKEND.
// ISOKEX_PARTS lists the parts that the prime's parameter sets name.

#include ISOKEX_PRIME_HEADER
#include ISOKEX_BACKEND_HEADER
#include "core/sidh/instances.h"
#include "core/sidh/lanes/arithmetic_on.h"

namespace isokex::sidh {
namespace {

using B = ISOKEX_BACKEND<ISOKEX_PRIME>;

// A list cannot be instantiated explicitly, but taking addresses has the same
// effect.
template <class... Parts>
struct Compiled {
  using Getter = const Arithmetic& (*)();
  Getter getters[sizeof...(Parts)] = {ArithmeticOf<Parts, B>...};
};

[[gnu::used]] constexpr Compiled<ISOKEX_PARTS> kCompiled;

}  // namespace
}  // namespace isokex::sidh
