// CTIDH's templates, compiled once for each ISOKEX_PRIME and ISOKEX_BACKEND.

#include ISOKEX_PRIME_HEADER
#include ISOKEX_BACKEND_HEADER
#include "core/ctidh/lanes/arithmetic_on.h"

namespace isokex::ctidh {

template const Arithmetic& ArithmeticOf<ISOKEX_BACKEND<ISOKEX_PRIME>>();

}  // namespace isokex::ctidh
