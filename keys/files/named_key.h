// A key from a container that names its suite, such as PEM.

#ifndef ISOKEX_KEYS_FILES_NAMED_KEY_H_
#define ISOKEX_KEYS_FILES_NAMED_KEY_H_

#include <string_view>

#include "core/suite.h"

namespace isokex {

enum class KeyHalf { kPublic, kPrivate };

// "public key" or "private key".
constexpr std::string_view HalfName(KeyHalf half) {
  return half == KeyHalf::kPublic ? "public key" : "private key";
}

struct NamedKey {
  bool operator==(const NamedKey&) const = default;

  Suite suite;
  KeyHalf half;
  SecretBytes bytes;  // As the API takes them.
};

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_NAMED_KEY_H_
