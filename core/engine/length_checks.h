// Checks the lengths of public keys and ciphertexts. A refusal says what the
// bytes would fit instead, since the usual cause is a wrong suite or role.

#ifndef ISOKEX_CORE_ENGINE_LENGTH_CHECKS_H_
#define ISOKEX_CORE_ENGINE_LENGTH_CHECKS_H_

#include <cstddef>
#include <string_view>

#include "absl/status/status.h"
#include "core/suite.h"

namespace isokex {

// `field` is the key's name in the RPC.
absl::Status CheckPublicKeyLength(const SuiteInfo& suite, Role owner,
                                  std::string_view field, size_t size);

absl::Status CheckCiphertextLength(const SuiteInfo& suite, size_t size);

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_LENGTH_CHECKS_H_
