// This file checks the lengths of public keys and ciphertexts. A refusal says
// what the bytes would fit instead, since the usual cause is a wrong suite or
// role.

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

// These are the limits of Encrypt and Decrypt.
inline constexpr size_t kMaxPlaintextBytes = 65536;
// Each of info and aad may be this long.
inline constexpr size_t kMaxMessageContextBytes = 1024;

// Fails with BAD_FIELD if the request's plaintext, info or aad is over its
// limit.
absl::Status CheckMessageLengths(const Request& request);
// Returns how much longer than its plaintext a message of this suite is.
size_t EncryptionOverhead(const SuiteInfo& suite);
// Fails with DECRYPTION_FAILED for a length that Encrypt never yields.
absl::Status CheckEncryptedLength(const SuiteInfo& suite, size_t size);

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_LENGTH_CHECKS_H_
