// A key from a container that names its suite, such as PEM.

#ifndef ISOKEX_CLI_KEY_FILES_NAMED_KEY_H_
#define ISOKEX_CLI_KEY_FILES_NAMED_KEY_H_

#include <string_view>

#include "core/suite.h"

namespace isokex::cli {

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

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_KEY_FILES_NAMED_KEY_H_
