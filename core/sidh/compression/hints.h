// Hints are what a compressed key says about its basis, so that a reader need
// not search.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_HINTS_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_HINTS_H_

#include <cstdint>

namespace isokex::sidh {

struct Hints {
  bool operator==(const Hints&) const = default;

  // For the 2^e2-torsion, these say whether A is a square, and give the index
  // of r. For the 3^e3-torsion, they are the counters of U and V.
  uint8_t first = 0;
  uint8_t second = 0;
  // Only the 3^e3-torsion uses this. Bit 0 flips U, and bit 1 flips V.
  uint8_t flips = 0;
};

// Every search for a basis gives up here. On A = 0 it would never end.
inline constexpr int kLastBasisTry = 127;

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_HINTS_H_
