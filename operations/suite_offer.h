// Says which suites a server's operator has left turned on.

#ifndef ISOKEX_OPERATIONS_SUITE_OFFER_H_
#define ISOKEX_OPERATIONS_SUITE_OFFER_H_

#include <vector>

#include "absl/status/status.h"
#include "core/suite.h"

namespace isokex {

struct SuiteOffer {
  Security min_security = Security::kBroken;
  std::vector<Suite> suites;  // An empty list offers all.

  bool Offers(const SuiteInfo& info) const;
  std::vector<const SuiteInfo*> Offered() const;
  // Refuses a suite that is not on offer with SUITE_DISABLED, and names the
  // safest one that is.
  absl::Status Check(const SuiteInfo& info) const;
};

}  // namespace isokex

#endif  // ISOKEX_OPERATIONS_SUITE_OFFER_H_
