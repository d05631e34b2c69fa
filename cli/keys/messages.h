// Reads messages and ciphertexts. Where a file is meant for another program,
// the error says what to run.

#ifndef ISOKEX_CLI_KEYS_MESSAGES_H_
#define ISOKEX_CLI_KEYS_MESSAGES_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex::cli {

// Reads a message to encrypt, whose bytes are taken as they are.
absl::StatusOr<SecretBytes> ReadPlaintext(const std::string& path);

// Reads an encrypted message in hex, base64 or raw bytes. Any length passes,
// since only decrypting can judge it.
absl::StatusOr<SecretBytes> ReadEncryptedMessage(const std::string& path);

// Checks what can be told of a KEM's ciphertext without its private key. The
// ciphertext must have the right length.
absl::Status VerifyCiphertext(const SuiteInfo& suite, ByteView ciphertext);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_KEYS_MESSAGES_H_
