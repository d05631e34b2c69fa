#include "client/client.h"

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/proto_utils.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <random>
#include <utility>

#include "absl/log/globals.h"
#include "absl/status/status_macros.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "base/errors.h"
#include "client/call_headers.h"
#include "client/connection.h"
#include "grpc/health/v1/health.pb.h"
#include "proto/mapping/wire.h"

namespace isokex {
namespace {

using google::protobuf::Message;
using grpc::health::v1::HealthCheckResponse;

constexpr absl::Duration kFirstPause = absl::Milliseconds(50);
constexpr absl::Duration kLongestPause = absl::Seconds(1);

struct Attempt {
  grpc::Status status;
  Reason reason = Reason::kUnspecified;
  // The server may say how long to pause. A negative time means not to retry.
  std::optional<absl::Duration> pushback;
};

std::string Trailer(const grpc::ClientContext& context, std::string_view name) {
  const auto& trailers = context.GetServerTrailingMetadata();
  const auto found = trailers.find({name.data(), name.size()});
  if (found == trailers.end()) return "";
  return {found->second.data(), found->second.size()};
}

bool MayPass(const Attempt& failed) {
  if (failed.pushback && *failed.pushback < absl::ZeroDuration()) return false;
  switch (failed.status.error_code()) {
    case grpc::StatusCode::UNAVAILABLE:
      return !Connection::IsTlsMismatch(failed.status);
    // A client never cancels, so this comes from a server that is stopping.
    case grpc::StatusCode::CANCELLED:
      return true;
    case grpc::StatusCode::RESOURCE_EXHAUSTED:
      return !absl::StrContains(failed.status.error_message(),
                                "larger than max");
    default:
      return false;
  }
}

// Clients that failed together then do not return together.
absl::Duration Jittered(absl::Duration pause) {
  thread_local std::minstd_rand random(std::random_device{}());
  return pause * std::uniform_real_distribution(0.5, 1.0)(random);
}

class GrpcClient final : public Client {
 public:
  GrpcClient(Connection connection, std::unique_ptr<CallHeaders> headers,
             ClientOptions options)
      : connection_(std::move(connection)),
        headers_(std::move(headers)),
        options_(std::move(options)) {}

  absl::StatusOr<v1::ListSuitesResponse> ListSuites() override {
    v1::ListSuitesResponse response;
    ABSL_RETURN_IF_ERROR(Call(FindMethod(kListSuitesRpc)->path,
                              v1::ListSuitesRequest(), response));
    return response;
  }

  absl::StatusOr<v1::Result> Run(const v1::Operation& operation) override {
    const Method& method = *FindMethod(operation.request_case());
    v1::Result result;
    ABSL_RETURN_IF_ERROR(Call(method.path, RequestOf(operation),
                              MutableResponse(method, result)));
    return result;
  }

  absl::StatusOr<v1::BatchResponse> RunBatch(
      const v1::BatchRequest& batch) override {
    v1::BatchResponse response;
    ABSL_RETURN_IF_ERROR(Call(FindMethod(kBatchRpc)->path, batch, response));
    if (response.results_size() != batch.operations_size())
      return absl::InternalError("the server left out results of a Batch");
    return response;
  }

  absl::StatusOr<bool> IsServing(bool waits) override {
    HealthCheckResponse response;
    ABSL_RETURN_IF_ERROR(Call("/grpc.health.v1.Health/Check",
                              grpc::health::v1::HealthCheckRequest(), response,
                              /*retries=*/waits));
    return response.status() == HealthCheckResponse::SERVING;
  }

 private:
  // gRPC's own retries stop after five attempts, so they are turned off.
  absl::Status Call(const std::string& path, const Message& request,
                    Message& response, bool retries = true) {
    absl::Time deadline = absl::Now() + options_.timeout;
    std::optional<Attempt> earlier;
    for (absl::Duration pause = kFirstPause;;
         pause = std::min(2 * pause, kLongestPause)) {
      const absl::Time start = absl::Now();
      const CallHeaders::Values headers = headers_->Current();
      const Attempt attempt = Try(path, headers, request, response, deadline);
      if (attempt.status.ok()) return absl::OkStatus();
      // The token may have been replaced while the call was on its way.
      if (attempt.reason == Reason::kBadToken && headers_->Current() != headers)
        continue;
      // An attempt that got only the last moments says less than the one
      // before.
      if (earlier && deadline - start < kLongestPause &&
          attempt.status.error_code() == grpc::StatusCode::DEADLINE_EXCEEDED) {
        return Failure(*earlier);
      }
      if (!retries || !MayPass(attempt)) return Failure(attempt);

      const absl::Time next =
          absl::Now() + attempt.pushback.value_or(Jittered(pause));
      if (attempt.reason == Reason::kOverloaded && options_.waits_out_overload)
        deadline = next + options_.timeout;
      if (attempt.pushback && next >= deadline) return Failure(attempt);
      // The last attempt comes just before the deadline.
      const absl::Time last = deadline - 2 * kFirstPause;
      if (absl::Now() >= last) return Failure(attempt);
      absl::SleepFor((attempt.pushback ? next : std::min(next, last)) -
                     absl::Now());
      earlier = attempt;
    }
  }

  Attempt Try(const std::string& path, const CallHeaders::Values& headers,
              const Message& request, Message& response, absl::Time deadline) {
    grpc::ClientContext context;
    context.set_deadline(absl::ToChronoTime(deadline));
    for (const auto& [name, value] : headers) context.AddMetadata(name, value);
    grpc::TemplatedGenericStub<Message, Message> stub(LiveChannel());
    grpc::CompletionQueue queue;
    Attempt attempt;
    const auto call = stub.PrepareUnaryCall(&context, path, request, &queue);
    call->StartCall();
    call->Finish(&response, &attempt.status, &attempt);
    void* tag = nullptr;
    bool finished = false;
    queue.Next(&tag, &finished);

    v1::Reason reason{};
    if (v1::Reason_Parse("REASON_" + Trailer(context, kReasonTrailer), &reason))
      attempt.reason = static_cast<Reason>(reason);
    if (int milliseconds = 0; absl::SimpleAtoi(
            Trailer(context, "grpc-retry-pushback-ms"), &milliseconds)) {
      attempt.pushback = absl::Milliseconds(milliseconds);
    }
    return attempt;
  }

  // A channel that has failed is replaced, since it waits ever longer before it
  // resolves its name again, and no option bounds that.
  std::shared_ptr<grpc::Channel> LiveChannel() {
    const std::scoped_lock lock(mutex_);
    if (channel_ == nullptr ||
        channel_->GetState(false) == GRPC_CHANNEL_TRANSIENT_FAILURE) {
      channel_ = connection_.Open();
    }
    return channel_;
  }

  absl::Status Failure(const Attempt& attempt) const {
    if (attempt.reason != Reason::kUnspecified)
      return Refusal(attempt.reason, attempt.status.error_message());
    const auto code =
        static_cast<absl::StatusCode>(attempt.status.error_code());
    std::string cause = connection_.Explain(
        attempt.status, absl::ToChronoTime(absl::Now() + kLongestPause));
    if (code == absl::StatusCode::kDeadlineExceeded) {
      cause = absl::StrCat("no answer came within the timeout of ",
                           absl::FormatDuration(options_.timeout), " (", cause,
                           ")");
    }
    return About("--server", {code, cause});
  }

  const Connection connection_;
  const std::unique_ptr<CallHeaders> headers_;
  const ClientOptions options_;
  std::mutex mutex_;
  std::shared_ptr<grpc::Channel> channel_;  // The mutex guards this.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Client>> Client::Create(
    const ClientOptions& options) {
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
  ABSL_ASSIGN_OR_RETURN(Connection connection, Connection::Create(options));
  ABSL_ASSIGN_OR_RETURN(auto headers, CallHeaders::Create(options));
  return std::make_unique<GrpcClient>(std::move(connection), std::move(headers),
                                      options);
}

}  // namespace isokex
