#include "service/transport/health_service.h"

#include <string>
#include <utility>

#include "absl/status/status_macros.h"
#include "grpc/health/v1/health.pb.h"
#include "proto/mapping/wire.h"

namespace isokex {
namespace {

using Health = grpc::health::v1::HealthCheckResponse;

absl::StatusOr<bool> NamesOurService(ByteView bytes) {
  grpc::health::v1::HealthCheckRequest request;
  ABSL_RETURN_IF_ERROR(Parse(bytes, request));
  return request.service().empty() || request.service() == kServiceName;
}

SecretBytes Encode(Health::ServingStatus status) {
  Health response;
  response.set_status(status);
  return Serialize(response);
}

}  // namespace

class HealthService::Check final : public Rpc::Responder {
 public:
  Check(const HealthService& service, Rpc& rpc)
      : service_(service), rpc_(rpc) {}

  void OnRequest(ByteView request) override { rpc_.Finish(Answer(request)); }

 private:
  absl::StatusOr<SecretBytes> Answer(ByteView request) const {
    ABSL_ASSIGN_OR_RETURN(const bool ours, NamesOurService(request));
    if (!ours) return absl::NotFoundError("no service has that name");
    return Encode(service_.serving_ ? Health::SERVING : Health::NOT_SERVING);
  }

  const HealthService& service_;
  Rpc& rpc_;
};

class HealthService::List final : public Rpc::Responder {
 public:
  List(const HealthService& service, Rpc& rpc) : service_(service), rpc_(rpc) {}

  void OnRequest(ByteView request) override { rpc_.Finish(Answer(request)); }

 private:
  absl::StatusOr<SecretBytes> Answer(ByteView bytes) const {
    grpc::health::v1::HealthListRequest request;
    ABSL_RETURN_IF_ERROR(Parse(bytes, request));
    Health health;
    health.set_status(service_.serving_ ? Health::SERVING
                                        : Health::NOT_SERVING);
    grpc::health::v1::HealthListResponse response;
    (*response.mutable_statuses())[""] = health;
    (*response.mutable_statuses())[std::string(kServiceName)] = health;
    return Serialize(response);
  }

  const HealthService& service_;
  Rpc& rpc_;
};

// It is in the service's set from its request until its caller goes.
class HealthService::Watch final : public Rpc::Responder {
 public:
  Watch(HealthService& service, Rpc& rpc) : service_(service), rpc_(rpc) {}

  void OnRequest(ByteView request) override {
    const absl::StatusOr<bool> ours = NamesOurService(request);
    if (!ours.ok()) {
      rpc_.Finish(ours.status());
      return;
    }
    const std::scoped_lock lock(service_.mutex_);
    ours_ = *ours;
    service_.watches_.insert(this);
    WriteOrFinish();
  }

  void OnCancelled() override {
    const std::scoped_lock lock(service_.mutex_);
    if (service_.watches_.erase(this) > 0) WriteOrFinish();
  }

  void OnWritten() override {
    const std::scoped_lock lock(service_.mutex_);
    writing_ = false;
    WriteOrFinish();
  }

  // Writes the status if it has changed, or finishes if the caller has gone.
  // The service's mutex must be held.
  void WriteOrFinish() {
    if (writing_) return;
    if (!service_.watches_.contains(this)) {
      rpc_.Finish(absl::CancelledError());
      return;
    }
    auto status = service_.serving_ ? Health::SERVING : Health::NOT_SERVING;
    if (!ours_) status = Health::SERVICE_UNKNOWN;
    writing_ = std::exchange(written_, status) != status;
    if (writing_) rpc_.Write(Encode(status));
  }

 private:
  HealthService& service_;
  Rpc& rpc_;
  bool ours_ = false;
  bool writing_ = false;
  Health::ServingStatus written_ = Health::UNKNOWN;
};

std::unique_ptr<Rpc::Responder> HealthService::Route(Rpc& rpc) {
  const std::string& path = rpc.context().method();
  if (path == "/grpc.health.v1.Health/Check") {
    return std::make_unique<Check>(*this, rpc);
  }
  if (path == "/grpc.health.v1.Health/List") {
    return std::make_unique<List>(*this, rpc);
  }
  if (path == "/grpc.health.v1.Health/Watch") {
    return std::make_unique<Watch>(*this, rpc);
  }
  return nullptr;
}

void HealthService::ReportNotServing() {
  serving_ = false;
  const std::scoped_lock lock(mutex_);
  for (Watch* watch : watches_) watch->WriteOrFinish();
}

}  // namespace isokex
