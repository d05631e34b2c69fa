#include "operations/suite_offer.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"

namespace isokex {

bool SuiteOffer::Offers(const SuiteInfo& info) const {
  return info.security >= min_security &&
         (suites.empty() || std::ranges::count(suites, info.suite) > 0);
}

std::vector<const SuiteInfo*> SuiteOffer::Offered() const {
  std::vector<const SuiteInfo*> offered;
  for (const SuiteInfo& info : AllSuites()) {
    if (Offers(info)) offered.push_back(&info);
  }
  return offered;
}

absl::Status SuiteOffer::Check(const SuiteInfo& info) const {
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
