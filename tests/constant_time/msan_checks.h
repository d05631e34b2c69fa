// What the tests under MemorySanitizer share.

#ifndef ISOKEX_TESTS_CONSTANT_TIME_MSAN_CHECKS_H_
#define ISOKEX_TESTS_CONSTANT_TIME_MSAN_CHECKS_H_

#include <cstdint>

namespace isokex {

void Require(bool holds, const char* what);

// Requires that a branch and an address which depend on it stop the program.
void CheckPlantedLeaks(uint64_t secret);

// Only marked secrets matter here. Fresh memory must not count as one, since
// the C++ library, which is not instrumented, fills in the nodes of a std::map.
void TreatFreshMemoryAsPublic();

}  // namespace isokex

#endif  // ISOKEX_TESTS_CONSTANT_TIME_MSAN_CHECKS_H_
