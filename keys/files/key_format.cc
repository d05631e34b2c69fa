#include "keys/files/key_format.h"

#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/escaping.h"
#include "base/errors.h"
#include "base/files/write_file.h"
#include "base/spelling.h"
#include "keys/files/age.h"
#include "keys/files/der.h"
#include "keys/files/key_checks.h"
#include "keys/files/party.h"
#include "keys/files/pem.h"

namespace isokex {

absl::StatusOr<KeyFormat> ParseKeyFormat(std::string_view name) {
  constexpr std::pair<std::string_view, KeyFormat> kNames[] = {
      {"pem", KeyFormat::kPem},       {"der", KeyFormat::kDer},
      {"age", KeyFormat::kAge},       {"hex", KeyFormat::kHex},
      {"base64", KeyFormat::kBase64}, {"raw", KeyFormat::kRaw}};
  for (const auto& [each, format] : kNames) {
    if (Simplified(name) == each) return format;
  }
  return BadInput("the formats are pem, der, age, hex, base64 and raw");
}

absl::Status CheckHasForm(const SuiteInfo& suite, bool is_sealed,
                          KeyFormat format) {
  if (format == KeyFormat::kAge && !HasAgeForm(suite.suite))
    return BadInput("age has no keys of ", suite.name,
                    "; its post-quantum keys are X_WING's");
  if (format == KeyFormat::kAge && is_sealed) {
    return BadInput(
        "age opens a sealed key only through a plugin; write the key as pem, "
        "and run 'isokex convert KEY --format age' with --server or --keyring");
  }
  if (format == KeyFormat::kDer && (is_sealed || !HasDerForm(suite.suite))) {
    return BadInput(is_sealed ? "a sealed key" : suite.name,
                    " has no DER, since it has no object identifier; use pem");
  }
  return absl::OkStatus();
}

SecretBytes FormatBytes(ByteView bytes, KeyFormat format) {
  if (format == KeyFormat::kRaw) return {bytes.begin(), bytes.end()};
  std::string text = format == KeyFormat::kBase64
                         ? absl::Base64Escape(AsString(bytes))
                         : absl::BytesToHexString(AsString(bytes));
  SecretBytes line(text.begin(), text.end());
  Wipe(text.data(), text.size());
  line.push_back('\n');
  return line;
}

absl::StatusOr<SecretBytes> FormatKey(const NamedKey& key, KeyFormat format) {
  ABSL_ASSIGN_OR_RETURN(const Party owner, Party::Of(key.suite, key.role));
  ABSL_RETURN_IF_ERROR(CheckHasForm(*owner.suite, key.is_sealed, format));
  if (!IsContainer(format)) return FormatBytes(key.bytes, format);
  if (format == KeyFormat::kAge) return WriteAgeKey(key);
  NamedKey whole = key;
  // Other programs read only a whole SIKE key from a container.
  if (key.half == KeyHalf::kPrivate && !key.is_sealed) {
    ABSL_ASSIGN_OR_RETURN(whole.bytes, WholePrivateKey(owner, key.bytes));
  }
  return format == KeyFormat::kPem ? WritePem(whole) : WriteDer(whole);
}

absl::Status SaveKey(const std::string& path, const NamedKey& key,
                     KeyFormat format) {
  const bool is_private = key.half == KeyHalf::kPrivate;
  if (key.is_sealed && !is_private)
    return BadInput("only a private key can be sealed");
  ABSL_ASSIGN_OR_RETURN(const Party owner, Party::Of(key.suite, key.role));
  ABSL_RETURN_IF_ERROR(CheckLength(key));
  if (is_private && !key.is_sealed)
    ABSL_RETURN_IF_ERROR(VerifyPrivateKey(owner, key.bytes));
  ABSL_ASSIGN_OR_RETURN(const SecretBytes content, FormatKey(key, format));
  return CreateFile(path, content, is_private ? kSecretMode : kPublicMode);
}

}  // namespace isokex
