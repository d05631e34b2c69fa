// Fails to compile unless the constants of isokex.h mirror the core's. The
// library converts between the two with plain casts, which these checks make
// safe.

#include <bit>
#include <cstdint>
#include <string_view>

#include "base/assert_no_name.h"
#include "core/engine/operations.h"
#include "core/suite.h"
#include "isokex/v1/outline.h"
#include "library/c/isokex.h"
#include "library/c/requests.h"

namespace isokex {
namespace {

struct HeaderConstant {
  std::string_view name;  // This is without the prefix "ISOKEX_".
  uint32_t value;
};

constexpr HeaderConstant kHeaderConstants[] = {
#include "library/c/constants.inc"
};

// Compares "SEAL_PRIVATE_KEY" with "SealPrivateKey" or "seal_private_key".
constexpr bool IsSpellingOf(std::string_view constant, std::string_view name) {
  for (const char letter : name) {
    if (letter == '_') continue;
    if (constant.starts_with('_')) constant.remove_prefix(1);
    if (constant.empty() || (constant.front() | 0x20) != (letter | 0x20))
      return false;
    constant.remove_prefix(1);
  }
  return constant.empty();
}

// Returns 0 if the header has no such constant.
constexpr uint32_t HeaderValueOf(std::string_view name) {
  for (const HeaderConstant& constant : kHeaderConstants) {
    if (IsSpellingOf(constant.name, name)) return constant.value;
  }
  return 0;
}

constexpr std::string_view FirstOperationWithoutConstant() {
  for (const OperationSpec& row : kOperations) {
    const auto number = static_cast<uint32_t>(row.operation);
    // isokex_suite_info::operations has a bit for each.
    if (HeaderValueOf(row.name) != number || number >= 32) return row.name;
  }
  return "";
}
ISOKEX_ASSERT_NO_NAME(FirstOperationWithoutConstant(),
                      "this operation needs a constant of the same name and "
                      "number in library/c/isokex.h");

#define ISOKEX_IN_HEADER(enumerator, number)                              \
  static_assert(HeaderValueOf(std::string_view(#enumerator).substr(1)) == \
                    static_cast<uint32_t>(enumerator),                    \
                #enumerator " needs a constant in library/c/isokex.h");

[[maybe_unused]] void CheckHeaderEnums() {
  // clang-format off
  { using enum Role;     ISOKEX_EACH_ROLE_VALUE(ISOKEX_IN_HEADER) }
  { using enum Encoding; ISOKEX_EACH_ENCODING_VALUE(ISOKEX_IN_HEADER) }
  { using enum Aead;     ISOKEX_EACH_AEAD_VALUE(ISOKEX_IN_HEADER) }
  { using enum Kind;     ISOKEX_EACH_KIND_VALUE(ISOKEX_IN_HEADER) }
  { using enum Security; ISOKEX_EACH_SECURITY_VALUE(ISOKEX_IN_HEADER) }
  // clang-format on
}

// Each bool of a request is a flag, and so is each KDF but the default.
constexpr std::string_view FirstFieldWithoutFlag() {
  const auto is_flag = [](std::string_view name) {
    const uint32_t bit = HeaderValueOf(name);
    return std::has_single_bit(bit) && (bit & kKnownFlags) != 0;
  };
  for (const outline::Rpc& rpc : outline::kRpcs) {
    for (const outline::Field& field : rpc.request) {
      if (field.type == "bool" && !is_flag(field.path)) return field.path;
    }
  }
  for (const outline::EnumValue& kdf : outline::kKdfValues) {
    if (Kdf{kdf.number} != Kdf::kHkdfSha256 && !is_flag(kdf.name))
      return kdf.name;
  }
  return "";
}
ISOKEX_ASSERT_NO_NAME(FirstFieldWithoutFlag(),
                      "this needs a flag in library/c/isokex.h, which "
                      "ReadCRequest must read");

}  // namespace
}  // namespace isokex
