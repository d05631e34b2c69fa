// Checks that the parts of a key belong together. They compute with an Engine,
// so the calling thread needs kEngineStackBytes of stack.

#ifndef ISOKEX_KEYS_FILES_KEY_CHECKS_H_
#define ISOKEX_KEYS_FILES_KEY_CHECKS_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/suite.h"
#include "keys/files/named_key.h"
#include "keys/files/party.h"

namespace isokex {

// Checks that the suite has the role, and that the bytes have the length or,
// for a sealed key, the layout of such a key.
absl::Status CheckLength(const NamedKey& key);

// Checks the range of a raw private key, and any public key that it holds.
absl::Status VerifyPrivateKey(const Party& party, ByteView key);

// Refuses with BAD_PRIVATE_KEY unless the public key, in any encoding, is that
// of the raw private key.
absl::Status VerifyKeyPair(const NamedKey& private_key, ByteView public_key);

// Both halves of an X25519 key are 32 bytes, but only one in 32 such strings is
// the public key of some private key. This refuses the others, and so most
// private keys that are given in a public key's place. Any other suite passes,
// since its halves differ in length.
absl::Status CheckIsNoPrivateKey(Suite suite, ByteView public_key);

// Completes a SIKE key that ends after its scalar. Any other key stays as it
// is.
absl::StatusOr<SecretBytes> WholePrivateKey(const Party& party, ByteView key);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_KEY_CHECKS_H_
