// The Service of a command without --server. It computes in this process,
// through the same Pipeline as the server.

#include <optional>
#include <utility>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "cli/service/local_sealing.h"
#include "cli/service/service.h"
#include "proto/mapping/answers.h"
#include "proto/mapping/result.h"
#include "proto/mapping/wire.h"

namespace isokex::cli {
namespace {

class LocalService final : public Service {
 public:
  LocalService(Executor executor, std::optional<LocalSealing> owner)
      : executor_(std::move(executor)) {
    if (!owner) return;
    keyrings_ = std::move(owner->keyrings);
    pipeline_.UseKeyrings(keyrings_);
    caller_ = std::move(owner->caller);
  }

  absl::StatusOr<v1::ListSuitesResponse> ListSuites() override {
    return isokex::ListSuites(pipeline_);
  }

  absl::StatusOr<v1::Result> Run(const v1::Operation& operation) override {
    v1::Result result = Answer(pipeline_, executor_, operation, caller_);
    ABSL_RETURN_IF_ERROR(StatusOf(result));
    return result;
  }

  absl::StatusOr<v1::BatchResponse> RunBatch(
      const v1::BatchRequest& batch) override {
    ABSL_RETURN_IF_ERROR(CheckBatchSize(batch.operations_size()));
    ABSL_ASSIGN_OR_RETURN(Executor own, Executor::Create());
    return Answer(pipeline_, own, batch, caller_);
  }

  absl::StatusOr<bool> IsServing() override {
    ABSL_RETURN_IF_ERROR(executor_.SelfTest());
    return true;
  }

  std::shared_ptr<const Keyring> LocalKeyring() override {
    return keyrings_ == nullptr ? nullptr : keyrings_->Current();
  }

 private:
  std::shared_ptr<KeyringSource> keyrings_;
  Executor executor_;
  Pipeline pipeline_;
  Caller caller_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Service>> OpenLocal(const Arguments& arguments) {
  for (const char* flag :
       {"tls", "tls-ca", "tls-cert", "tls-key", "tls-server-name",
        "allow-plaintext", "token-file", "traceparent", "request-id"}) {
    if (arguments.Has(flag)) return BadInput("--", flag, " needs --server");
  }
  ABSL_ASSIGN_OR_RETURN(auto executor, Executor::Create());
  ABSL_ASSIGN_OR_RETURN(auto owner, ReadLocalSealing(arguments));
  return std::make_unique<LocalService>(std::move(executor), std::move(owner));
}

}  // namespace isokex::cli
