#include "tests/e2e/support/client.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub_callback.h>
#include <grpcpp/security/credentials.h>

#include <future>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/process/openssl_setup.h"
#include "core/suite.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "proto/mapping/result.h"
#include "proto/mapping/wire.h"

namespace isokex::test {
namespace {

namespace health = grpc::health::v1;

// Before main, which is not ours in a test.
[[maybe_unused]] const bool kOpenSslIsSetUp = (SetUpOpenSsl(), true);

health::HealthCheckRequest HealthRequest(std::string_view service) {
  health::HealthCheckRequest request;
  request.set_service(service);
  return request;
}

std::string NameOf(
    const absl::StatusOr<health::HealthCheckResponse>& response) {
  return response.ok() ? health::HealthCheckResponse::ServingStatus_Name(
                             response->status())
                       : absl::StatusCodeToString(response.status().code());
}

// One call's context and buffers.
struct Exchange {
  Exchange(std::string_view request_bytes, const CallOptions& options) {
    const grpc::Slice slice(request_bytes.data(), request_bytes.size());
    request = grpc::ByteBuffer(&slice, 1);
    context.set_deadline(absl::ToChronoTime(absl::Now() + options.timeout));
    for (const auto& [name, value] : options.headers)
      context.AddMetadata(name, value);
    if (options.gzip) context.set_compression_algorithm(GRPC_COMPRESS_GZIP);
  }

  absl::Status ToStatus(const grpc::Status& status) const {
    absl::Status plain(static_cast<absl::StatusCode>(status.error_code()),
                       status.error_message());
    const auto& trailers = context.GetServerTrailingMetadata();
    const auto trailer = trailers.find("isokex-reason");
    if (trailer == trailers.end()) return plain;
    v1::Reason reason = v1::REASON_UNSPECIFIED;
    const std::string name(trailer->second.data(), trailer->second.size());
    if (v1::Reason_Parse("REASON_" + name, &reason)) {
      absl::Status refusal =
          Refusal(static_cast<Reason>(reason), plain.message());
      if (refusal.code() == plain.code()) return refusal;
    }
    return absl::UnknownError(absl::StrCat(
        "the reason ", name, " does not go with ", plain.ToString()));
  }

  RawReply ToReply(const grpc::Status& status) const {
    if (!status.ok()) return ToStatus(status);
    grpc::Slice all;
    if (!response.DumpToSingleSlice(&all).ok()) return "";
    return std::string(all.begin(), all.end());
  }

  grpc::ClientContext context;
  grpc::ByteBuffer request;
  grpc::ByteBuffer response;
};

class Pending
    : public PendingCall,
      public grpc::ClientBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer> {
 public:
  Pending(std::string_view request, const CallOptions& options)
      : exchange_(request, options) {}
  ~Pending() override {
    exchange_.context.TryCancel();
    reply_.wait();
  }

  void StartUnary(grpc::GenericStubCallback& stub, const std::string& path) {
    stub.UnaryCall(&exchange_.context, path, {}, &exchange_.request,
                   &exchange_.response,
                   [this](const grpc::Status& status) { OnDone(status); });
  }
  void StartWithoutReading(grpc::GenericStubCallback& stub,
                           const std::string& path) {
    stub.PrepareBidiStreamingCall(&exchange_.context, path, {}, this);
    StartWriteLast(&exchange_.request, {});
    StartCall();
  }
  void StartWithoutWriting(grpc::GenericStubCallback& stub,
                           const std::string& path) {
    stub.PrepareBidiStreamingCall(&exchange_.context, path, {}, this);
    StartCall();
  }

  void EndRequest() override { StartWritesDone(); }
  RawReply Wait() override { return reply_.get(); }
  void OnDone(const grpc::Status& status) override {
    // Moved out, since this object may be gone as soon as the value is set.
    std::promise<RawReply> promise = std::move(promise_);
    promise.set_value(exchange_.ToReply(status));
  }

 private:
  Exchange exchange_;
  std::promise<RawReply> promise_;
  std::shared_future<RawReply> reply_ = promise_.get_future();
};

class Watch : public HealthWatch {
 public:
  Watch(const std::shared_ptr<grpc::Channel>& channel, std::string_view service)
      : reader_(health::Health::NewStub(channel)->Watch(
            &exchange_.context, HealthRequest(service))) {}
  ~Watch() override { exchange_.context.TryCancel(); }

  std::string Next() override {
    health::HealthCheckResponse response;
    if (reader_->Read(&response)) return NameOf(response);
    return NameOf(exchange_.ToStatus(reader_->Finish()));
  }

 private:
  Exchange exchange_{"", {}};
  std::unique_ptr<grpc::ClientReader<health::HealthCheckResponse>> reader_;
};

template <class Message>
absl::StatusOr<Message> Parsed(const RawReply& reply) {
  if (!reply.ok()) return reply.status();
  Message message;
  if (!message.ParseFromString(*reply))
    return absl::DataLossError("bad response");
  return message;
}

std::shared_ptr<grpc::Channel> Connect(const std::string& address,
                                       const ClientOptions& options) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (options.small_window) arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  if (!options.service_config.empty()) {
    arguments.SetServiceConfigJSON(options.service_config);
  }
  return grpc::CreateCustomChannel(
      address,
      options.authority.empty()
          ? grpc::InsecureChannelCredentials()
          : grpc::SslCredentials(
                {options.authority, options.key, options.certificate}),
      arguments);
}

}  // namespace

std::string PathOf(std::string_view method) {
  return absl::StrCat("/", kServiceName, "/", method);
}

struct Client::State {
  std::shared_ptr<grpc::Channel> channel;
  grpc::GenericStubCallback stub{channel};
};

Client::Client(const std::string& address, const ClientOptions& options)
    : state_(new State{Connect(address, options)}) {}

Client::~Client() = default;

v1::Result Client::Run(const v1::Operation& operation,
                       const CallOptions& options) {
  const RawReply reply = Start(operation, options)->Wait();
  if (!reply.ok()) return FailedResult(reply.status());
  v1::Result result;
  if (!MutableResponse(*FindMethod(operation.request_case()), result)
           .ParseFromString(*reply)) {
    return FailedResult(absl::DataLossError("bad response"));
  }
  return result;
}

absl::StatusOr<v1::BatchResponse> Client::Run(const v1::BatchRequest& batch,
                                              const CallOptions& options) {
  return Parsed<v1::BatchResponse>(Start(batch, options)->Wait());
}

absl::StatusOr<v1::ListSuitesResponse> Client::ListSuites() {
  return Parsed<v1::ListSuitesResponse>(
      Start(PathOf("ListSuites"), "")->Wait());
}

std::string Client::Health(std::string_view service) {
  return NameOf(Parsed<health::HealthCheckResponse>(
      Start("/grpc.health.v1.Health/Check",
            HealthRequest(service).SerializeAsString())
          ->Wait()));
}

std::unique_ptr<HealthWatch> Client::WatchHealth(std::string_view service) {
  return std::make_unique<Watch>(state_->channel, service);
}

std::unique_ptr<PendingCall> Client::Start(const v1::Operation& operation,
                                           const CallOptions& options) {
  return Start(FindMethod(operation.request_case())->path,
               RequestOf(operation).SerializeAsString(), options);
}

std::unique_ptr<PendingCall> Client::Start(const v1::BatchRequest& batch,
                                           const CallOptions& options) {
  return Start(PathOf("Batch"), batch.SerializeAsString(), options);
}

std::unique_ptr<PendingCall> Client::Start(const std::string& path,
                                           std::string_view request,
                                           const CallOptions& options) {
  auto call = std::make_unique<Pending>(request, options);
  call->StartUnary(state_->stub, path);
  return call;
}

std::unique_ptr<PendingCall> Client::StartAndHang(const std::string& path,
                                                  std::string_view request) {
  auto call = std::make_unique<Pending>(request, CallOptions());
  call->StartWithoutReading(state_->stub, path);
  return call;
}

std::unique_ptr<PendingCall> Client::StartWithoutRequest(
    const std::string& path) {
  auto call = std::make_unique<Pending>("", CallOptions());
  call->StartWithoutWriting(state_->stub, path);
  return call;
}

void Client::Send(const std::string& path, std::string_view request,
                  std::function<void(const absl::Status&)> done) {
  auto exchange = std::make_shared<Exchange>(request, CallOptions());
  state_->stub.UnaryCall(
      &exchange->context, path, {}, &exchange->request, &exchange->response,
      [exchange, done = std::move(done)](const grpc::Status& status) {
        done(exchange->ToStatus(status));
      });
}

}  // namespace isokex::test
