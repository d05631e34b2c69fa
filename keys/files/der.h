// Reads and writes SubjectPublicKeyInfo and PKCS#8 with OpenSSL's ASN.1 calls.
// Its key decoders are of no use here, since they know neither SIKE nor X-Wing.

#ifndef ISOKEX_KEYS_FILES_DER_H_
#define ISOKEX_KEYS_FILES_DER_H_

#include "absl/status/statusor.h"
#include "keys/files/named_key.h"

namespace isokex {

// Reads a key, or the key of a certificate, which is not verified. Bytes that
// are no structure that OpenSSL knows are NOT_FOUND. Any other error says what
// they are, such as an RSA key.
absl::StatusOr<NamedKey> ReadDer(ByteView der);

// Says whether the suite has an object identifier, without which it has no DER.
bool HasDerForm(Suite suite);
// Takes a public or a raw private key, of a suite that has this form.
absl::StatusOr<SecretBytes> WriteDer(const NamedKey& key);

// Returns the error for a key under a password.
absl::Status FoundEncryptedKey();

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_DER_H_
