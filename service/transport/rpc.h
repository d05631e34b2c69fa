// One call on a completion queue, from its headers to its end.
//
// Every method is registered as a stream of raw bytes. So a call is seen, and
// can be refused, while its request is still on the way, and a request can be
// measured before it is parsed.

#ifndef ISOKEX_SERVICE_TRANSPORT_RPC_H_
#define ISOKEX_SERVICE_TRANSPORT_RPC_H_

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/impl/service_type.h>

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/suite.h"
#include "service/scheduler/job.h"

namespace isokex {

class Receiver;
class Rpc;

// What a completion queue's tags point to.
using Event = std::function<void(bool ok)>;

// How the calls of one method reach a Receiver.
struct Route {
  std::function<std::unique_ptr<Rpc>()> create;
  // Asks gRPC for the next of them.
  std::function<void(grpc::GenericServerContext*,
                     grpc::GenericServerAsyncReaderWriter*,
                     grpc::ServerCompletionQueue*, Event*)>
      request;
};

// Registers methods as protoc's WithRawMethod classes would.
class RawService : public grpc::Service {
 public:
  const std::vector<Route>& routes() const { return routes_; }

 protected:
  // `path` must outlive the service.
  void Add(const char* path, std::function<std::unique_ptr<Rpc>()> create);

 private:
  std::vector<Route> routes_;
};

// Answers UNIMPLEMENTED to every method that no service has.
Route UnknownMethods(grpc::AsyncGenericService& service);

// Owns itself from Await on. Its On... functions run on its Receiver's thread,
// unless they say otherwise.
class Rpc {
 public:
  virtual ~Rpc() = default;

  void Await(Receiver& receiver, const Route& route);
  // On any thread, in place of OnRequest. Only after ReadWhileThereIsRoom.
  virtual void OnNoRoomForRequest(const absl::Status& /*refusal*/) {}
  void SendHeldReply();
  void CancelIfFinishedBefore(Clock::time_point limit);

 protected:
  // The headers have come.
  virtual void OnHeaders() { Read(); }
  virtual void OnRequest(ByteView /*request*/) {}
  // The caller has gone, or the deadline has passed. Only after OnRequest.
  virtual void OnCancelled() {}

  const grpc::ServerContext& context() const { return context_; }
  void Read();
  void ReadWhileThereIsRoom();
  // These two may be called on any thread, but not while a Write is pending.
  void Write(SecretBytes message, Event& on_written);
  // Every call needs it once, even a cancelled one. It may destroy the call.
  void Finish(absl::StatusOr<SecretBytes> last_message);
  // The same, but on the Receiver's thread if that asks for it.
  void FinishSoon(absl::StatusOr<SecretBytes> last_message);

 private:
  void OnArrived(bool ok);
  void OnRead(bool ok);
  void OnClosed();
  void CountEvent();
  void Destroy();

  Receiver* receiver_ = nullptr;
  const Route* route_ = nullptr;
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_{&context_};
  grpc::ByteBuffer request_;
  absl::StatusOr<SecretBytes> held_reply_;
  std::atomic<Clock::time_point> finished_ = Clock::time_point::max();
  bool refusable_ = false;
  bool has_request_ = false;
  bool cancelled_ = false;
  int events_left_ = 2;  // "Sent" and "closed", in either order.
  Event on_arrived_ = [this](bool ok) { OnArrived(ok); };
  Event on_read_ = [this](bool ok) { OnRead(ok); };
  Event on_sent_ = [this](bool /*ok*/) { CountEvent(); };
  Event on_closed_ = [this](bool /*ok*/) { OnClosed(); };
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_RPC_H_
