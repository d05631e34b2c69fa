// Opens gRPC channels to one server, with the client's TLS files, and explains
// why a connection failed. Only client.cc uses it.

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
#include "client/client.h"

namespace isokex {

class Connection {
 public:
  // Checks the TLS files, since gRPC would only wait for its deadline.
  static absl::StatusOr<Connection> Create(const ClientOptions& given);

  // Returns a channel that shares nothing with earlier ones. It balances calls
  // over the server's addresses, and does not retry them.
  std::shared_ptr<grpc::Channel> Open() const;

  // Says whether the two sides disagree about TLS, which waiting cannot mend.
  static bool IsTlsMismatch(const grpc::Status& failure);

  // Returns the message of a failed call, with its cause where gRPC's own hides
  // that. It may connect again to find out, until the deadline.
  std::string Explain(const grpc::Status& failure,
                      std::chrono::system_clock::time_point deadline) const;

 private:
  Connection() = default;

  // Returns an empty string if the address answers.
  std::string FailureAt(const std::string& address,
                        std::chrono::system_clock::time_point deadline) const;

  std::string server_;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
  grpc::ChannelArguments options_;
  // This is the likely cause if the server hangs up.
  std::string hangup_cause_;
};

}  // namespace isokex

#endif  // ISOKEX_CLIENT_CONNECTION_H_
