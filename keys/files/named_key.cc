#include "keys/files/named_key.h"

#include "absl/strings/str_cat.h"
#include "base/suite_names.h"

namespace isokex {

std::string Describe(const NamedKey& key) {
  return absl::StrCat("a ", key.is_sealed ? "sealed " : "", HalfName(key.half),
                      " of ", FindSuite(key.suite)->name,
                      key.role == Role::kUnspecified ? "" : " for ",
                      RoleSpelling(key.role));
}

}  // namespace isokex
