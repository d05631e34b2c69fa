#include "service/handler/suite_policy.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "service/base/spelling.h"

namespace isokex {

absl::StatusOr<Suite> ParseSuite(std::string_view name) {
  const std::string folded = Simplified(name);
  std::vector<std::string_view> names;
  for (const SuiteInfo& info : AllSuites()) {
    if (Simplified(info.name) == absl::StripPrefix(folded, "suite"))
      return info.suite;
    names.push_back(info.name);
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "'", name, "' is no suite; the suites are ", absl::StrJoin(names, ", ")));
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
  return absl::InvalidArgumentError(absl::StrCat(
      "'", name, "' is not broken, classical_only or post_quantum"));
}

bool SuitePolicy::Offers(const SuiteInfo& info) const {
  return info.security >= min_security &&
         (suites.empty() || std::ranges::count(suites, info.suite) > 0);
}

std::vector<const SuiteInfo*> SuitePolicy::Offered() const {
  std::vector<const SuiteInfo*> offered;
  for (const SuiteInfo& info : AllSuites()) {
    if (Offers(info)) offered.push_back(&info);
  }
  return offered;
}

absl::Status SuitePolicy::Check(const SuiteInfo& info) const {
  if (Offers(info)) return absl::OkStatus();
  std::string message =
      absl::StrCat(info.name, " is turned off on this server");
  const std::vector<const SuiteInfo*> offered = Offered();
  const auto best =
      std::ranges::max_element(offered, {}, [&](const SuiteInfo* other) {
        return std::pair(other->security, other->kind == info.kind);
      });
  if (best != offered.end()) absl::StrAppend(&message, "; use ", (*best)->name);
  return Refusal(Reason::kSuiteDisabled, message);
}

}  // namespace isokex
