// This file has the known answer of X-Wing and of ML-KEM.

#ifndef ISOKEX_CORE_STANDARD_KEM_SELF_TEST_H_
#define ISOKEX_CORE_STANDARD_KEM_SELF_TEST_H_

#include <string_view>

#include "core/scheme/scheme.h"

namespace isokex {

// Makes a key pair, encapsulates to it and decapsulates, with the bytes 0, 1, 2
// and so on for randomness. Both secrets must start with the hexadecimal.
KnownAnswer KemKnownAnswer(std::string_view subject, const Scheme& kem,
                           std::string_view secret_hex);

}  // namespace isokex

#endif  // ISOKEX_CORE_STANDARD_KEM_SELF_TEST_H_
