// How the command reaches --server: its TLS files, its retries, and what it
// says when no connection can be made.

#ifndef ISOKEX_CLIENT_CONNECTION_H_
#define ISOKEX_CLIENT_CONNECTION_H_

#include <grpcpp/channel.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/support/channel_arguments.h>
#include <grpcpp/support/status.h>

#include <chrono>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace isokex {

// An empty string stands for a flag that was not given.
struct ConnectionOptions {
  std::string server;
  bool tls = false;
  std::string tls_ca;
  std::string tls_cert;
  std::string tls_key;
  std::string tls_server_name;
  bool allow_plaintext = false;
};

class Connection {
 public:
  // Checks the TLS files, since gRPC would only wait for its deadline.
  static absl::StatusOr<Connection> Create(const ConnectionOptions& given);

  // It balances calls over the server's addresses, and retries them.
  std::shared_ptr<grpc::Channel> Open() const;

  // The message of a failed call, with its cause where gRPC's own hides that.
  // It may connect again to find out, until the deadline.
  std::string Explain(const grpc::Status& failure,
                      std::chrono::system_clock::time_point deadline) const;

 private:
  Connection() = default;

  // Empty if the address answers.
  std::string FailureAt(const std::string& address,
                        std::chrono::system_clock::time_point deadline) const;

  std::string server_;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
  grpc::ChannelArguments options_;
  // What it likely means if the server hangs up.
  std::string hangup_cause_;
};

}  // namespace isokex

#endif  // ISOKEX_CLIENT_CONNECTION_H_
