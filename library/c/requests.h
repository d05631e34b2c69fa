// Reads the C interface's requests for the Pipeline.

#ifndef ISOKEX_LIBRARY_C_REQUESTS_H_
#define ISOKEX_LIBRARY_C_REQUESTS_H_

#include <bit>
#include <cstdint>
#include <iterator>
#include <numeric>

#include "absl/status/statusor.h"
#include "library/c/isokex.h"
#include "operations/request.h"

namespace isokex {

// ReadCRequest reads these flags, and refuses all others.
inline constexpr uint32_t kFlags[] = {
    ISOKEX_SKIP_VALIDATION, ISOKEX_KEY_IS_SEALED,      ISOKEX_SEAL,
    ISOKEX_DERIVE,          ISOKEX_IMPLICIT_REJECTION, ISOKEX_HKDF_SHA384,
    ISOKEX_HKDF_SHA512};
inline constexpr uint32_t kKnownFlags =
    std::accumulate(std::begin(kFlags), std::end(kFlags), uint32_t{0});
static_assert(std::popcount(kKnownFlags) == std::size(kFlags),
              "each flag needs a bit of its own");

// Refuses what only C can get wrong, such as an unknown flag. The result points
// into the caller's memory. The recipient may be null.
absl::StatusOr<OperationRequest> ReadCRequest(
    const isokex_request& given, const isokex_recipient* recipient);

}  // namespace isokex

#endif  // ISOKEX_LIBRARY_C_REQUESTS_H_
