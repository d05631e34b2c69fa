// The Service of a command with --server. It turns flags into a Client's
// options.

#include <utility>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "cli/service/service.h"
#include "client/client.h"

namespace isokex::cli {
namespace {

class RemoteService final : public Service {
 public:
  RemoteService(std::unique_ptr<Client> client, bool health_waits)
      : client_(std::move(client)), health_waits_(health_waits) {}

  absl::StatusOr<v1::ListSuitesResponse> ListSuites() override {
    return client_->ListSuites();
  }
  absl::StatusOr<v1::Result> Run(const v1::Operation& operation) override {
    return client_->Run(operation);
  }
  absl::StatusOr<v1::BatchResponse> RunBatch(
      const v1::BatchRequest& batch) override {
    return client_->RunBatch(batch);
  }
  absl::StatusOr<bool> IsServing() override {
    return client_->IsServing(health_waits_);
  }

 private:
  const std::unique_ptr<Client> client_;
  // A probe wants to know how things stand now, unless it names a timeout.
  const bool health_waits_;
};

}  // namespace

absl::StatusOr<absl::Duration> ChosenTimeout(const Arguments& arguments) {
  if (!arguments.Has("timeout-seconds")) return ClientOptions().timeout;
  ABSL_ASSIGN_OR_RETURN(const uint32_t seconds,
                        arguments.Number("timeout-seconds", 0));
  if (seconds == 0) return BadInput("--timeout-seconds must be at least 1");
  return absl::Seconds(seconds);
}

absl::StatusOr<std::unique_ptr<Service>> OpenRemote(const Arguments& arguments,
                                                    bool waits_out_overload) {
  for (const char* flag : {"caller", "former-caller"}) {
    if (arguments.Has(flag)) {
      return BadInput("--", flag,
                      " is not for --server, which knows a caller by its "
                      "certificate or token");
    }
  }
  for (const char* flag : {"keyring", "keyring-command"}) {
    if (arguments.Has(flag))
      return BadInput("--", flag, " is not for --server, which has its own");
  }
  ABSL_ASSIGN_OR_RETURN(const absl::Duration timeout, ChosenTimeout(arguments));
  ABSL_ASSIGN_OR_RETURN(
      std::unique_ptr<Client> client,
      Client::Create({.server = arguments.Get("server"),
                      .tls = arguments.Has("tls"),
                      .tls_ca = arguments.Get("tls-ca"),
                      .tls_cert = arguments.Get("tls-cert"),
                      .tls_key = arguments.Get("tls-key"),
                      .tls_server_name = arguments.Get("tls-server-name"),
                      .allow_plaintext = arguments.Has("allow-plaintext"),
                      .token_file = arguments.Get("token-file"),
                      .traceparent = arguments.Get("traceparent"),
                      .request_id = arguments.Get("request-id"),
                      .timeout = timeout,
                      .waits_out_overload = waits_out_overload}));
  return std::make_unique<RemoteService>(std::move(client),
                                         arguments.Has("timeout-seconds"));
}

}  // namespace isokex::cli
