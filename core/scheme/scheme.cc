#include "core/scheme/scheme.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/suite.h"

namespace isokex {

absl::Status Scheme::CheckPrivateKey(const SuiteInfo& suite, Role role,
                                     ByteView key) const {
  if (key.size() == SizesOf(suite, role).private_key) return absl::OkStatus();
  return WrongPrivateKeyLength(suite, role, key.size());
}

const KeySizes& SizesOf(const SuiteInfo& suite, Role role) {
  return *std::ranges::find(suite.key_sizes, role, &KeySizes::role);
}

absl::Status WrongPrivateKeyLength(const SuiteInfo& suite, Role role,
                                   size_t size, std::string_view also) {
  std::string message =
      absl::StrCat("private_key has ", size, " bytes; ", suite.name, " takes ",
                   SizesOf(suite, role).private_key, also);
  if (role != Role::kUnspecified) {
    absl::StrAppend(&message, " for ", RoleName(role));
    if (size == SizesOf(suite, OtherRole(role)).private_key) {
      absl::StrAppend(&message, ". That length fits ",
                      RoleName(OtherRole(role)));
    }
  }
  return Refusal(Reason::kBadPrivateKey, message);
}

}  // namespace isokex
