// Checks of private keys and ciphertexts that go further than a server's, which
// must be quick. They always run in this process.

#ifndef ISOKEX_CLI_KEYS_KEY_CHECKS_H_
#define ISOKEX_CLI_KEYS_KEY_CHECKS_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cli/keys/party.h"
#include "core/suite.h"

namespace isokex::cli {

// The checks of a raw key's range, and of any public key that it holds.
absl::Status VerifyPrivateKey(const Party& party, ByteView key);

// A SIKE key that ends after its scalar, with the rest made again. Any other
// key stays as it is.
absl::StatusOr<SecretBytes> WholePrivateKey(const Party& party, ByteView key);

// What can be told of a KEM's ciphertext without its private key. It has the
// right length.
absl::Status VerifyCiphertext(const SuiteInfo& suite, ByteView ciphertext);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_KEYS_KEY_CHECKS_H_
