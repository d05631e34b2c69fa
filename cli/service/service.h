// This is the key-exchange API as the commands of isokex use it. Its operations
// are computed in this process or by a server, and a command cannot tell which.

#ifndef ISOKEX_CLI_SERVICE_SERVICE_H_
#define ISOKEX_CLI_SERVICE_SERVICE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/flags/arguments.h"
#include "isokex/v1/key_exchange.pb.h"
#include "keys/keyring.h"

namespace isokex::cli {

class Service {
 public:
  virtual ~Service() = default;

  virtual absl::StatusOr<v1::ListSuitesResponse> ListSuites() = 0;
  // A failed operation is an error, never a Result.
  virtual absl::StatusOr<v1::Result> Run(const v1::Operation& operation) = 0;
  // The response has a result for each operation. Several threads may call it
  // at once.
  virtual absl::StatusOr<v1::BatchResponse> RunBatch(
      const v1::BatchRequest& batch) = 0;
  virtual absl::StatusOr<bool> IsServing() = 0;

  // Returns the keyring that the flags name, or null if there is none.
  virtual std::shared_ptr<const Keyring> LocalKeyring() { return nullptr; }
};

// Computes in this process with the server's own Pipeline, and seals with
// --keyring or --keyring-command if one is given.
absl::StatusOr<std::unique_ptr<Service>> OpenLocal(const Arguments& arguments);
// Calls --server. With `waits_out_overload`, a server that keeps answering
// OVERLOADED is waited for beyond the timeout.
absl::StatusOr<std::unique_ptr<Service>> OpenRemote(
    const Arguments& arguments, bool waits_out_overload = false);

inline absl::StatusOr<std::unique_ptr<Service>> OpenService(
    const Arguments& arguments) {
  return arguments.Has("server") ? OpenRemote(arguments) : OpenLocal(arguments);
}

// Says whether the flags name a keyring, or a server, which has its own.
inline bool NamesKeyOpener(const Arguments& arguments) {
  return arguments.Has("server") || arguments.Has("keyring") ||
         arguments.Has("keyring-command");
}

// Returns --timeout-seconds, or its default.
absl::StatusOr<absl::Duration> ChosenTimeout(const Arguments& arguments);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_SERVICE_SERVICE_H_
