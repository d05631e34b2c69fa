// The Service of a command with --server: a gRPC client, with TLS and retries.

#include <arpa/inet.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/proto_utils.h>

#include <chrono>
#include <utility>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/status/status_macros.h"
#include "cli/files.h"
#include "cli/service.h"
#include "grpc/health/v1/health.pb.h"
#include "service/base/errors.h"
#include "service/handler/wire.h"

namespace isokex::cli {
namespace {

using google::protobuf::Message;
using grpc::health::v1::HealthCheckResponse;

constexpr char kServiceConfig[] = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "methodConfig": [{
    "name": [{"service": "isokex.v1.KeyExchangeService"}],
    "retryPolicy": {
      "maxAttempts": 5, "initialBackoff": "0.1s", "maxBackoff": "2s",
      "backoffMultiplier": 2,
      "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"]}}]})";

class RemoteService final : public Service {
 public:
  RemoteService(const std::shared_ptr<grpc::Channel>& channel,
                std::chrono::seconds timeout)
      : stub_(channel), timeout_(timeout) {}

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
    if (response.results_size() != batch.operations_size()) {
      return absl::InternalError("the server left out results of a Batch");
    }
    return response;
  }

  absl::StatusOr<bool> IsServing() override {
    HealthCheckResponse response;
    ABSL_RETURN_IF_ERROR(Call("/grpc.health.v1.Health/Check",
                              grpc::health::v1::HealthCheckRequest(),
                              response));
    return response.status() == HealthCheckResponse::SERVING;
  }

 private:
  absl::Status Call(const std::string& path, const Message& request,
                    Message& response) {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + timeout_);
    grpc::CompletionQueue queue;
    grpc::Status status;
    const auto call = stub_.PrepareUnaryCall(&context, path, request, &queue);
    call->StartCall();
    call->Finish(&response, &status, &status);
    void* tag = nullptr;
    bool finished = false;
    queue.Next(&tag, &finished);
    if (status.ok()) return absl::OkStatus();

    const auto& trailers = context.GetServerTrailingMetadata();
    const auto trailer =
        trailers.find({kReasonTrailer.data(), kReasonTrailer.size()});
    v1::Reason reason{};
    if (trailer != trailers.end() &&
        v1::Reason_Parse("REASON_" + std::string(trailer->second.data(),
                                                 trailer->second.size()),
                         &reason)) {
      return Refusal(static_cast<Reason>(reason), status.error_message());
    }
    return About("--server",
                 {static_cast<absl::StatusCode>(status.error_code()),
                  status.error_message()});
  }

  grpc::TemplatedGenericStub<Message, Message> stub_;
  std::chrono::seconds timeout_;
};

bool IsOnThisMachine(const std::string& address) {
  const std::string host = address.substr(0, address.rfind(':'));
  in_addr ipv4{};
  return address.starts_with("unix:") || host == "localhost" ||
         host == "[::1]" ||
         (host.starts_with("127.") &&
          inet_pton(AF_INET, host.c_str(), &ipv4) == 1);
}

// Empty if the flag was not given.
absl::StatusOr<std::string> ReadPem(const Arguments& arguments,
                                    std::string_view flag) {
  if (!arguments.Has(flag)) return "";
  const auto content = ReadFile(arguments.Get(flag), kMaxDocumentBytes);
  ABSL_RETURN_IF_ERROR(About(absl::StrCat("--", flag), content.status()));
  std::string pem(AsString(*content));
  if (pem.find("-----BEGIN") == std::string::npos) {
    return BadInput("--", flag, ": the file is not PEM");
  }
  return pem;
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> Credentials(
    const Arguments& arguments) {
  if (arguments.Has("tls-cert") != arguments.Has("tls-key")) {
    return BadInput("--tls-cert and --tls-key go together");
  }
  if (arguments.Has("tls") || arguments.Has("tls-ca") ||
      arguments.Has("tls-cert") || arguments.Has("tls-server-name")) {
    ABSL_ASSIGN_OR_RETURN(auto authority, ReadPem(arguments, "tls-ca"));
    ABSL_ASSIGN_OR_RETURN(auto key, ReadPem(arguments, "tls-key"));
    ABSL_ASSIGN_OR_RETURN(auto certificate, ReadPem(arguments, "tls-cert"));
    return grpc::SslCredentials({authority, key, certificate});
  }
  if (!IsOnThisMachine(arguments.Get("server")) &&
      !arguments.Has("allow-plaintext")) {
    return BadInput(
        "keys would cross the network unprotected; give --tls or --tls-ca, or "
        "else --allow-plaintext");
  }
  return grpc::InsecureChannelCredentials();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Service>> OpenRemote(
    const Arguments& arguments) {
  for (const char* flag : {"caller", "former-caller"}) {
    if (arguments.Has(flag)) {
      return BadInput("--", flag, " is not for --server, which knows a caller by its certificate");
    }
  }
  if (arguments.Has("keyring")) {
    return BadInput("--keyring is not for --server, which has its own");
  }
  // A failed call's status says all that gRPC would log.
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);

  ABSL_ASSIGN_OR_RETURN(auto timeout, arguments.Number("timeout-seconds", 30));
  if (timeout == 0) return BadInput("--timeout-seconds must be at least 1");
  ABSL_ASSIGN_OR_RETURN(auto credentials, Credentials(arguments));
  grpc::ChannelArguments options;
  options.SetServiceConfigJSON(kServiceConfig);
  if (IsOnThisMachine(arguments.Get("server"))) {
    options.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  }
  if (arguments.Has("tls-server-name")) {
    options.SetSslTargetNameOverride(arguments.Get("tls-server-name"));
  }
  return std::make_unique<RemoteService>(
      grpc::CreateCustomChannel(arguments.Get("server"), credentials, options),
      std::chrono::seconds(timeout));
}

}  // namespace isokex::cli
