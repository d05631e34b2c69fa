// The Service of a command with --server: a gRPC client.

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/proto_utils.h>

#include <chrono>
#include <utility>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "cli/service/service.h"
#include "client/connection.h"
#include "grpc/health/v1/health.pb.h"
#include "proto/mapping/wire.h"

namespace isokex::cli {
namespace {

using google::protobuf::Message;
using grpc::health::v1::HealthCheckResponse;

class RemoteService final : public Service {
 public:
  RemoteService(Connection connection, std::chrono::seconds timeout)
      : connection_(std::move(connection)),
        stub_(connection_.Open()),
        timeout_(timeout) {}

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
                  connection_.Explain(status, context.deadline())});
  }

  const Connection connection_;
  grpc::TemplatedGenericStub<Message, Message> stub_;
  std::chrono::seconds timeout_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Service>> OpenRemote(
    const Arguments& arguments) {
  for (const char* flag : {"caller", "former-caller"}) {
    if (arguments.Has(flag)) {
      return BadInput(
          "--", flag,
          " is not for --server, which knows a caller by its certificate");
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
  ABSL_ASSIGN_OR_RETURN(
      Connection connection,
      Connection::Create(
          {.server = arguments.Get("server"),
           .tls = arguments.Has("tls"),
           .tls_ca = arguments.Get("tls-ca"),
           .tls_cert = arguments.Get("tls-cert"),
           .tls_key = arguments.Get("tls-key"),
           .tls_server_name = arguments.Get("tls-server-name"),
           .allow_plaintext = arguments.Has("allow-plaintext")}));
  return std::make_unique<RemoteService>(std::move(connection),
                                         std::chrono::seconds(timeout));
}

}  // namespace isokex::cli
