// Writes keys and other bytes in the formats of docs/key-files.md. SaveKey does
// it all in one call. The thread needs kEngineStackBytes of stack.

#ifndef ISOKEX_KEYS_FILES_KEY_FORMAT_H_
#define ISOKEX_KEYS_FILES_KEY_FORMAT_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/suite.h"
#include "keys/files/named_key.h"

namespace isokex {

enum class KeyFormat { kPem, kDer, kAge, kHex, kBase64, kRaw };

// Takes "pem", "der", "age", "hex", "base64" or "raw", in any case.
absl::StatusOr<KeyFormat> ParseKeyFormat(std::string_view name);

// Says whether the format holds only keys, and states what they are.
constexpr bool IsContainer(KeyFormat format) {
  return format == KeyFormat::kPem || format == KeyFormat::kDer ||
         format == KeyFormat::kAge;
}
constexpr bool IsBinary(KeyFormat format) {
  return format == KeyFormat::kRaw || format == KeyFormat::kDer;
}

// Says why not, if such a key has no such form. Every key has PEM.
absl::Status CheckHasForm(const SuiteInfo& suite, bool is_sealed,
                          KeyFormat format);

// These return a file's content. Only a key goes in a container, so other bytes
// are then in hex.
SecretBytes FormatBytes(ByteView bytes, KeyFormat format);
absl::StatusOr<SecretBytes> FormatKey(const NamedKey& key, KeyFormat format);

// Checks the key as KeyFile::Load would, and writes it as CreateFile does. Only
// its owner may read the file of a private key, whether raw or sealed.
absl::Status SaveKey(const std::string& path, const NamedKey& key,
                     KeyFormat format = KeyFormat::kPem);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_KEY_FORMAT_H_
