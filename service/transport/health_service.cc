#include "service/transport/health_service.h"

#include <memory>
#include <utility>

#include "absl/status/status_macros.h"
#include "grpc/health/v1/health.pb.h"
#include "service/handler/wire.h"

namespace isokex {
namespace {

using grpc::health::v1::HealthCheckResponse;

// Whether the request names a service of ours.
absl::StatusOr<bool> IsKnown(ByteView bytes) {
  grpc::health::v1::HealthCheckRequest request;
  ABSL_RETURN_IF_ERROR(Parse(bytes, request));
  return request.service().empty() || request.service() == kServiceName;
}

HealthCheckResponse::ServingStatus ServingStatus(bool serving) {
  return serving ? HealthCheckResponse::SERVING
                 : HealthCheckResponse::NOT_SERVING;
}

SecretBytes Message(HealthCheckResponse::ServingStatus status) {
  HealthCheckResponse response;
  response.set_status(status);
  return Serialize(response);
}

}  // namespace

class HealthService::CheckRpc final : public Rpc {
 public:
  explicit CheckRpc(const HealthService& service) : service_(service) {}

 private:
  void OnRequest(ByteView request) override { Finish(Answer(request)); }

  absl::StatusOr<SecretBytes> Answer(ByteView request) const {
    ABSL_ASSIGN_OR_RETURN(const bool known, IsKnown(request));
    if (!known) return absl::NotFoundError("no service has that name");
    return Message(ServingStatus(service_.serving_));
  }

  const HealthService& service_;
};

class HealthService::WatchRpc final : public Rpc {
 public:
  explicit WatchRpc(HealthService& service) : service_(service) {}

  // Needs the service's mutex.
  void SendAnyChange() {
    const HealthCheckResponse::ServingStatus status =
        known_ ? ServingStatus(service_.serving_)
               : HealthCheckResponse::SERVICE_UNKNOWN;
    if (writing_ || std::exchange(sent_, status) == status) return;
    writing_ = true;
    Write(Message(status), on_written_);
  }

 private:
  void OnRequest(ByteView request) override {
    const absl::StatusOr<bool> known = IsKnown(request);
    if (!known.ok()) {
      Finish(known.status());
      return;
    }
    const std::scoped_lock lock(service_.mutex_);
    known_ = *known;
    service_.watchers_.insert(this);
    SendAnyChange();
  }

  void OnCancelled() override {
    const std::scoped_lock lock(service_.mutex_);
    if (service_.watchers_.erase(this) > 0) Proceed();
  }

  void OnWritten() {
    const std::scoped_lock lock(service_.mutex_);
    writing_ = false;
    Proceed();
  }

  void Proceed() {
    if (service_.watchers_.contains(this)) {
      SendAnyChange();
    } else if (!writing_) {
      Finish(absl::CancelledError());
    }
  }

  HealthService& service_;
  bool known_ = false;
  bool writing_ = false;
  HealthCheckResponse::ServingStatus sent_ = HealthCheckResponse::UNKNOWN;
  Event on_written_ = [this](bool /*ok*/) { OnWritten(); };
};

HealthService::HealthService() {
  Add("/grpc.health.v1.Health/Check",
      [this] { return std::make_unique<CheckRpc>(*this); });
  Add("/grpc.health.v1.Health/Watch",
      [this] { return std::make_unique<WatchRpc>(*this); });
}

void HealthService::ReportNotServing() {
  serving_ = false;
  const std::scoped_lock lock(mutex_);
  for (WatchRpc* watcher : watchers_) watcher->SendAnyChange();
}

}  // namespace isokex
