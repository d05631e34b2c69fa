#include "core/engine/key_derivation.h"

#include <utility>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "core/primitives/hkdf.h"

namespace isokex {

absl::StatusOr<KeyDerivation> KeyDerivation::Create(size_t length,
                                                    std::string_view salt,
                                                    std::string_view info) {
  for (const auto& [field, size] :
       {std::pair("derive.length asks for ", length),
        std::pair("derive.salt has ", salt.size()),
        std::pair("derive.info has ", info.size())}) {
    if (size > kMaxBytes) {
      return Refusal(
          Reason::kBadField,
          absl::StrCat(field, size, " bytes; the most is ", kMaxBytes));
    }
  }
  return KeyDerivation(length == 0 ? kDefaultLength : length, salt, info);
}

absl::StatusOr<SecretBytes> KeyDerivation::Derive(ByteView secret) const {
  SecretBytes key(length_);
  ABSL_RETURN_IF_ERROR(HkdfSha256(secret, AsBytes(salt_), AsBytes(info_), key));
  return key;
}

}  // namespace isokex
