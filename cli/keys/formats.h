// The forms in which the command writes keys and other bytes: --format.

#ifndef ISOKEX_CLI_KEYS_FORMATS_H_
#define ISOKEX_CLI_KEYS_FORMATS_H_

#include "absl/status/statusor.h"
#include "cli/flags/arguments.h"
#include "core/suite.h"
#include "keys/files/named_key.h"

namespace isokex::cli {

enum class KeyFormat { kDefault, kHex, kBase64, kRaw, kPem, kDer };

constexpr bool IsContainer(KeyFormat format) {
  return format == KeyFormat::kPem || format == KeyFormat::kDer;
}
constexpr bool IsBinary(KeyFormat format) {
  return format == KeyFormat::kRaw || format == KeyFormat::kDer;
}

absl::StatusOr<KeyFormat> ChosenFormat(const Arguments& arguments);

// These say why, if such a key has no such form.
absl::Status CheckHasForm(const SuiteInfo& suite, KeyFormat format);
absl::Status CheckSealedHasForm(KeyFormat format);

// These return a file's content. Only a key goes in a container, so other bytes
// are then in hex.
SecretBytes FormatBytes(ByteView bytes, KeyFormat format);
absl::StatusOr<SecretBytes> FormatKey(const NamedKey& key, KeyFormat format);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_KEYS_FORMATS_H_
