#include "base/suite_names.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/spelling.h"

namespace isokex {
namespace {

// A word as long as a key may be one that was given in the wrong place.
std::string QuotedUnlessLong(std::string_view name) {
  constexpr size_t kLongestName = 30;
  return name.size() > kLongestName ? "that" : absl::StrCat("'", name, "'");
}

}  // namespace

absl::StatusOr<Suite> ParseSuite(std::string_view name) {
  const std::string folded = Simplified(name);
  // Katzenpost's other names differ from ours only in case and dashes.
  if (folded == "x25519ctidh1024") return Suite::kCtidh1024X25519;
  std::vector<std::string_view> names;
  for (const SuiteInfo& info : AllSuites()) {
    if (Simplified(info.name) == absl::StripPrefix(folded, "suite"))
      return info.suite;
    names.push_back(info.name);
  }
  return absl::InvalidArgumentError(
      absl::StrCat(QuotedUnlessLong(name), " is no suite; the suites are ",
                   absl::StrJoin(names, ", ")));
}

std::string_view RoleSpelling(Role role) {
  if (role == Role::kUnspecified) return "";
  return role == Role::kAlice ? "alice" : "bob";
}

std::string_view SecurityName(Security security) {
  switch (security) {
    case Security::kBroken:
      return "broken";
    case Security::kClassicalOnly:
      return "classical_only";
    case Security::kPostQuantum:
      return "post_quantum";
  }
  return "unknown";
}

absl::StatusOr<Security> ParseSecurity(std::string_view name) {
  for (const Security security :
       {Security::kBroken, Security::kClassicalOnly, Security::kPostQuantum}) {
    if (Simplified(SecurityName(security)) == Simplified(name)) return security;
  }
  return absl::InvalidArgumentError(
      absl::StrCat(QuotedUnlessLong(name),
                   " is not broken, classical_only or post_quantum"));
}

}  // namespace isokex
