// A key together with all that is needed to use it, as a container such as PEM
// states it.

#ifndef ISOKEX_KEYS_FILES_NAMED_KEY_H_
#define ISOKEX_KEYS_FILES_NAMED_KEY_H_

#include <string>
#include <string_view>

#include "core/suite.h"

namespace isokex {

enum class KeyHalf { kPublic, kPrivate };

// Returns "public key" or "private key".
constexpr std::string_view HalfName(KeyHalf half) {
  return half == KeyHalf::kPublic ? "public key" : "private key";
}

struct NamedKey {
  bool operator==(const NamedKey&) const = default;

  Suite suite;
  KeyHalf half;
  SecretBytes bytes;  // The API takes these as they are.
  // This is the role of the key's owner, in a suite that has roles.
  Role role = Role::kUnspecified;
  bool is_sealed = false;  // Only a private key can be.
};

// Returns words for an error, such as "a public key of SIDH_P434 for alice".
std::string Describe(const NamedKey& key);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_NAMED_KEY_H_
