// A gRPC client with a connection of its own.

#ifndef ISOKEX_TESTS_E2E_SUPPORT_CLIENT_H_
#define ISOKEX_TESTS_E2E_SUPPORT_CLIENT_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "isokex/v1/key_exchange.pb.h"

namespace isokex::test {

// Tests use this suite wherever the suite does not matter.
inline constexpr v1::Suite kXWing = v1::SUITE_X_WING;

struct ClientOptions {
  // In PEM. Plaintext without an authority.
  std::string authority;
  std::string certificate;
  std::string key;
  // Keeps the flow-control window at 64 KiB, so that a reply can be left
  // unread.
  bool small_window = false;
  // JSON, such as a retry policy.
  std::string service_config;
};

struct CallOptions {
  absl::Duration timeout = absl::Seconds(120);
  std::map<std::string, std::string> headers;
  bool gzip = false;
};

// The response's bytes. A failure carries the reason of its trailer for
// ReasonOf.
using RawReply = absl::StatusOr<std::string>;

// Destroying it cancels the call.
class PendingCall {
 public:
  virtual ~PendingCall() = default;
  // For StartWithoutRequest: says that none will come.
  virtual void EndRequest() = 0;
  virtual RawReply Wait() = 0;
};

// Destroying it cancels the call.
class HealthWatch {
 public:
  virtual ~HealthWatch() = default;
  // Waits for a status, or for the name of the code that the call ended with.
  virtual std::string Next() = 0;
};

// Such as "/isokex.v1.KeyExchangeService/Batch".
std::string PathOf(std::string_view method);

class Client {
 public:
  explicit Client(const std::string& address,
                  const ClientOptions& options = {});
  ~Client();

  // As the RPC of its own.
  v1::Result Run(const v1::Operation& operation,
                 const CallOptions& options = {});
  absl::StatusOr<v1::BatchResponse> Run(const v1::BatchRequest& batch,
                                        const CallOptions& options = {});
  absl::StatusOr<v1::ListSuitesResponse> ListSuites();
  // "SERVING", "NOT_SERVING", or the name of the code that the check failed
  // with.
  std::string Health(std::string_view service = "");
  std::unique_ptr<HealthWatch> WatchHealth(std::string_view service = "");

  std::unique_ptr<PendingCall> Start(const v1::Operation& operation,
                                     const CallOptions& options = {});
  std::unique_ptr<PendingCall> Start(const v1::BatchRequest& batch,
                                     const CallOptions& options = {});
  std::unique_ptr<PendingCall> Start(const std::string& path,
                                     std::string_view request,
                                     const CallOptions& options = {});
  // Sends the request and never reads a response.
  std::unique_ptr<PendingCall> StartAndHang(const std::string& path,
                                            std::string_view request);
  // Sends the headers alone.
  std::unique_ptr<PendingCall> StartWithoutRequest(const std::string& path);
  // For load: `done` runs on a thread of gRPC's.
  void Send(const std::string& path, std::string_view request,
            std::function<void(const absl::Status&)> done);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace isokex::test

#endif  // ISOKEX_TESTS_E2E_SUPPORT_CLIENT_H_
