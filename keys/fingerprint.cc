#include "keys/fingerprint.h"

#include <openssl/evp.h>

#include <array>
#include <cstdint>
#include <string_view>

#include "absl/status/status_macros.h"
#include "absl/strings/escaping.h"
#include "core/engine/catalog.h"

namespace isokex {

absl::StatusOr<std::string> KeyFingerprint(Suite suite, Role role,
                                           ByteView private_key) {
  ABSL_RETURN_IF_ERROR(CheckPrivateKey(suite, role, private_key));
  ABSL_ASSIGN_OR_RETURN(const SecretBytes canonical,
                        FindScheme(suite)->CanonicalPrivateKey(private_key));
  constexpr std::string_view kLabel = "isokex key fingerprint";
  SecretBytes input;
  input.reserve(kLabel.size() + (2 * sizeof(uint32_t)) + canonical.size());
  input.assign(kLabel.begin(), kLabel.end());
  for (const uint32_t number :
       {static_cast<uint32_t>(suite), static_cast<uint32_t>(role)}) {
    for (const int shift : {24, 16, 8, 0}) input.push_back(number >> shift);
  }
  input.insert(input.end(), canonical.begin(), canonical.end());

  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  std::array<uint8_t, 32> digest;
  if (EVP_Digest(input.data(), input.size(), digest.data(), nullptr, sha256,
                 nullptr) != 1) {
    return absl::InternalError("OpenSSL could not hash");
  }
  return absl::BytesToHexString(AsString(digest));
}

}  // namespace isokex
