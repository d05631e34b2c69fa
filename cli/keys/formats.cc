#include "cli/keys/formats.h"

#include <string>

#include "absl/status/status_macros.h"
#include "absl/strings/escaping.h"
#include "base/errors.h"
#include "keys/files/der.h"
#include "keys/files/pem.h"

namespace isokex::cli {

absl::StatusOr<KeyFormat> ChosenFormat(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(
      const int choice,
      arguments.Choice("format", {"hex", "base64", "raw", "pem", "der"}));
  return static_cast<KeyFormat>(choice);
}

absl::Status CheckHasForm(const SuiteInfo& suite, KeyFormat format) {
  if (IsContainer(format) && !HasPemForm(suite.suite)) {
    return BadInput(
        suite.name,
        " has no PEM or DER, since no program has given it an object "
        "identifier or a label",
        suite.name.ends_with("ROUND1")
            ? ", and BouncyCastle's mean the final round"
            : "",
        "; use --format hex, base64 or raw");
  }
  if (format == KeyFormat::kDer && !HasDerForm(suite.suite)) {
    return BadInput(suite.name,
                    " has no DER, since Katzenpost's PEM holds the raw key "
                    "without ASN.1; use --format pem");
  }
  return absl::OkStatus();
}

absl::Status CheckSealedHasForm(KeyFormat format) {
  if (!IsContainer(format)) return absl::OkStatus();
  return BadInput(
      "a sealed key has no PEM or DER, since only isokex can open it; use "
      "--format hex, base64 or raw");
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
  ABSL_RETURN_IF_ERROR(CheckHasForm(*FindSuite(key.suite), format));
  if (format == KeyFormat::kPem) return WritePem(key);
  if (format == KeyFormat::kDer) return WriteDer(key);
  return FormatBytes(key.bytes, format);
}

}  // namespace isokex::cli
