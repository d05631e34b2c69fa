// Every operation goes this way, whether it comes from the server, the
// command or a library: it is checked, its key is opened, it is computed in
// lanes with others of its kind, and its result is derived or sealed.
//
// A server calls Prepare, queues the operation for a worker, and then calls
// PreparedOperation::Finish. Run takes all those steps on the calling thread.

#ifndef ISOKEX_OPERATIONS_PIPELINE_H_
#define ISOKEX_OPERATIONS_PIPELINE_H_

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "core/engine/executor.h"
#include "keys/keyring_source.h"
#include "operations/caller.h"
#include "operations/prepared_operation.h"
#include "operations/request.h"
#include "operations/suite_offer.h"

namespace isokex {

// A server's operator demands this of every caller.
struct OperatorRules {
  SuiteOffer suites;
  bool require_sealed_keys = false;
};

// Any thread may call its const methods.
class Pipeline {
 public:
  explicit Pipeline(OperatorRules rules = {}) : rules_(std::move(rules)) {}

  // Until this is called, no key can be sealed or opened.
  void UseKeyrings(std::shared_ptr<KeyringSource> keyrings) {
    keyrings_ = std::move(keyrings);
  }

  const OperatorRules& rules() const { return rules_; }

  // Makes every check that takes no time. The first fault, in the contract's
  // order, becomes the status of the operation's response.
  PreparedOperation Prepare(OperationRequest request, const Caller& caller = {},
                            absl::Time now = absl::Now()) const;

  // Returns a finished operation for each request, and wipes the stack that it
  // has used. A pacer can pause the computation, or end it early. Sealing never
  // draws from `random`.
  std::vector<PreparedOperation> Run(
      Executor& executor, std::span<const OperationRequest> requests,
      const Caller& caller = {}, Pacer* pacer = nullptr,
      RandomSource& random = SystemRandom()) const;

 private:
  absl::Status Check(OperationRequest& request, const Caller& caller,
                     absl::Time now, PreparedOperation& prepared) const;
  absl::Status CheckPermission(const OperationRequest& request,
                               const Caller& caller,
                               PreparedOperation& prepared) const;
  absl::Status ApplySealing(const OperationRequest& request,
                            const Caller& caller,
                            const std::shared_ptr<const Keyring>& keyring,
                            absl::Time now, PreparedOperation& prepared) const;

  const OperatorRules rules_;
  std::shared_ptr<KeyringSource> keyrings_;
};

}  // namespace isokex

#endif  // ISOKEX_OPERATIONS_PIPELINE_H_
