// SubjectPublicKeyInfo and PKCS#8 in DER, by OpenSSL's ASN.1 calls. Its key
// decoders are of no use here, since they know neither SIKE nor X-Wing.

#ifndef ISOKEX_KEYS_FILES_DER_H_
#define ISOKEX_KEYS_FILES_DER_H_

#include "absl/status/statusor.h"
#include "keys/files/named_key.h"

namespace isokex {

// NOT_FOUND for bytes that are no structure that OpenSSL knows. Any other error
// says what they are, such as a certificate.
absl::StatusOr<NamedKey> ReadDer(ByteView der);

// Whether the suite has an object identifier, without which it has no DER.
bool HasDerForm(Suite suite);
absl::StatusOr<SecretBytes> WriteDer(const NamedKey& key);

// The error for a key under a password.
absl::Status FoundEncryptedKey();

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_DER_H_
