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
  Instances::Getter alone[sizeof...(Parts)] = {ArithmeticOf<Parts, B>...};
#ifdef ISOKEX_SPARE_LANES
  Instances::Getter with_spare_lanes[sizeof...(Parts)] = {
      ArithmeticOf<Parts, B, ISOKEX_SPARE_LANES<ISOKEX_PRIME>>...};
#endif
};

[[gnu::used]] constexpr Compiled<ISOKEX_PARTS> kCompiled;

}  // namespace
}  // namespace isokex::sidh
