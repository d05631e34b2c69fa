// Checks an operation against the contract, the server's policy and its
// caller's, and opens its sealed key.
//
// A server calls Prepare, has a worker compute the operation, and then calls
// WriteResult (result.h). Run does all three on the calling thread.

#ifndef ISOKEX_SERVICE_HANDLER_HANDLER_H_
#define ISOKEX_SERVICE_HANDLER_HANDLER_H_

#include <memory>
#include <mutex>
#include <utility>

#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "core/engine/executor.h"
#include "core/suite.h"
#include "isokex/v1/key_exchange.pb.h"
#include "service/handler/caller.h"
#include "service/handler/fields.h"
#include "service/handler/prepared_operation.h"
#include "service/handler/suite_policy.h"
#include "service/sealing/keyring.h"

namespace isokex {

struct Policy {
  SuitePolicy suites;
  bool require_sealed_keys = false;
};

// Thread-safe.
class Handler {
 public:
  explicit Handler(Policy policy = {}) : policy_(std::move(policy)) {}

  // Operations that are already prepared keep the keyring that they saw.
  void SetKeyring(Keyring keyring);

  // The suites and operations that this caller may use.
  v1::ListSuitesResponse ListSuites(const Caller& caller = {}) const;

  // Makes every check that takes no time. The first fault, in the contract's
  // order, becomes the status of the operation's response.
  PreparedOperation Prepare(const v1::Operation& operation,
                            const Caller& caller = {},
                            absl::Time now = absl::Now()) const;

  // The operations share lanes. Their number is not limited here.
  v1::BatchResponse Run(Executor& executor, const v1::BatchRequest& batch,
                        const Caller& caller = {}) const;
  v1::Result Run(Executor& executor, const v1::Operation& operation,
                 const Caller& caller = {}) const;

 private:
  absl::Status Check(RequestFields fields, const Caller& caller, absl::Time now,
                     PreparedOperation& prepared) const;
  absl::Status ApplySealing(const RequestFields& fields, const Caller& caller,
                            absl::Time now, PreparedOperation& prepared) const;
  std::shared_ptr<const Keyring> keyring() const;

  const Policy policy_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Keyring> keyring_;  // Guarded by mutex_.
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_HANDLER_HANDLER_H_
