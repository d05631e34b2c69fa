// A request's `derive` field turns a raw shared secret into a key of the
// caller's length, with HKDF-SHA256 (RFC 5869).

#ifndef ISOKEX_CORE_ENGINE_KEY_DERIVATION_H_
#define ISOKEX_CORE_ENGINE_KEY_DERIVATION_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

class KeyDerivation {
 public:
  static constexpr size_t kDefaultLength = 32;
  // This bounds the length, the salt and the info alike.
  static constexpr size_t kMaxBytes = 1024;

  // A length of 0 means kDefaultLength. Anything beyond kMaxBytes is refused
  // with BAD_FIELD.
  static absl::StatusOr<KeyDerivation> Create(size_t length,
                                              std::string_view salt,
                                              std::string_view info);

  size_t length() const { return length_; }
  absl::StatusOr<SecretBytes> Derive(ByteView secret) const;

 private:
  KeyDerivation(size_t length, std::string_view salt, std::string_view info)
      : length_(length), salt_(salt), info_(info) {}

  size_t length_;
  std::string salt_;
  std::string info_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_KEY_DERIVATION_H_
