// Calls a server from C++. The server keeps no state, so every call is safe to
// repeat, and a Client repeats it until it has an answer or its time is up.

#ifndef ISOKEX_CLIENT_CLIENT_H_
#define ISOKEX_CLIENT_CLIENT_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "isokex/v1/key_exchange.pb.h"

namespace isokex {

// An empty string stands for an option that was not given. Errors name each
// option by the command's flag, such as --tls-ca.
struct ClientOptions {
  std::string server;  // This is HOST:PORT, or another of gRPC's targets.
  // Giving any of the other TLS options turns TLS on too.
  bool tls = false;
  std::string tls_ca;
  std::string tls_cert;
  std::string tls_key;
  std::string tls_server_name;
  // Without TLS, a server beyond loopback is refused unless this is set.
  bool allow_plaintext = false;
  // This file holds a bearer token, and is read again for each call. A token
  // leaves loopback only with TLS, whatever `allow_plaintext` says.
  std::string token_file;
  // These are sent as the headers traceparent and x-request-id.
  std::string traceparent;
  std::string request_id;
  // This bounds a call together with its retries.
  absl::Duration timeout = absl::Seconds(30);
  // If this is set, each refusal with OVERLOADED starts the timeout anew.
  bool waits_out_overload = false;
};

// Any thread may call its methods. A refusal by the server comes back with its
// Reason, and any other failure with gRPC's code and the cause in words.
class Client {
 public:
  // Reads and checks the files, and does not connect yet. It also turns off
  // Abseil's log, in which gRPC would repeat what a failed call says.
  static absl::StatusOr<std::unique_ptr<Client>> Create(
      const ClientOptions& options);
  virtual ~Client() = default;

  virtual absl::StatusOr<v1::ListSuitesResponse> ListSuites() = 0;
  // The operation's request must be set. If it fails, this returns an error and
  // never a Result.
  virtual absl::StatusOr<v1::Result> Run(const v1::Operation& operation) = 0;
  // The response has a result for each operation.
  virtual absl::StatusOr<v1::BatchResponse> RunBatch(
      const v1::BatchRequest& batch) = 0;
  // Asks the health service. Unless it `waits`, it tries only once.
  virtual absl::StatusOr<bool> IsServing(bool waits) = 0;
};

}  // namespace isokex

#endif  // ISOKEX_CLIENT_CLIENT_H_
