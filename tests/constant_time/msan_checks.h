// What the tests under MemorySanitizer share.

#ifndef ISOKEX_TESTS_CONSTANT_TIME_MSAN_CHECKS_H_
#define ISOKEX_TESTS_CONSTANT_TIME_MSAN_CHECKS_H_

#include <cstdint>

namespace isokex {

void Require(bool holds, const char* what);

// Requires that a branch and an address which depend on it stop the program.
void CheckPlantedLeaks(uint64_t secret);

// Returns false if the CPU lacks the feature that the argument names, if any.
bool StartMsanTest(int argc, char** argv);

}  // namespace isokex

#endif  // ISOKEX_TESTS_CONSTANT_TIME_MSAN_CHECKS_H_
