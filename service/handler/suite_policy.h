// Which suites a server offers, and how flags spell suites and their security.

#ifndef ISOKEX_SERVICE_HANDLER_SUITE_POLICY_H_
#define ISOKEX_SERVICE_HANDLER_SUITE_POLICY_H_

#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

// Ignores case, dashes, underscores and the prefix "SUITE_".
absl::StatusOr<Suite> ParseSuite(std::string_view name);

// "broken", "classical_only" or "post_quantum".
std::string_view SecurityName(Security security);
absl::StatusOr<Security> ParseSecurity(std::string_view name);

struct SuitePolicy {
  Security min_security = Security::kBroken;
  std::vector<Suite> suites;  // Empty for all.

  bool Offers(const SuiteInfo& info) const;
  std::vector<const SuiteInfo*> Offered() const;
  // SUITE_DISABLED, naming the safest suite on offer, unless Offers(info).
  absl::Status Check(const SuiteInfo& info) const;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_HANDLER_SUITE_POLICY_H_
