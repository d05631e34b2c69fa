// Usage: echo_server REPLY_BYTES BUSY_MICROSECONDS
//
// The least that a gRPC server can be, for loopback to set beside isokexd. It
// answers every call with that many bytes, through gRPC's usual callback API.
// It may first spin, since the longer a call takes, the colder it finds the
// caches and the deeper its caller sleeps.

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "grpcpp/generic/callback_generic_service.h"
#include "grpcpp/grpcpp.h"

namespace {

class Reply final : public grpc::ServerGenericBidiReactor {
 public:
  Reply(const grpc::Slice& bytes, std::chrono::microseconds busy)
      : reply_(&bytes, 1), busy_(busy) {
    StartRead(&request_);
  }
  void OnReadDone(bool /*ok*/) override {
    const auto end = std::chrono::steady_clock::now() + busy_;
    while (std::chrono::steady_clock::now() < end) continue;
    StartWriteAndFinish(&reply_, {}, grpc::Status::OK);
  }
  void OnDone() override { delete this; }

 private:
  grpc::ByteBuffer request_, reply_;
  std::chrono::microseconds busy_;
};

class Echo final : public grpc::CallbackGenericService {
 public:
  Echo(size_t size, std::chrono::microseconds busy)
      : bytes_(std::string(size, 'x')), busy_(busy) {}
  grpc::ServerGenericBidiReactor* CreateReactor(
      grpc::GenericCallbackServerContext* /*context*/) override {
    return new Reply(bytes_, busy_);
  }

 private:
  grpc::Slice bytes_;
  std::chrono::microseconds busy_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  Echo echo(std::strtoul(argv[1], nullptr, 10),
            std::chrono::microseconds(std::strtol(argv[2], nullptr, 10)));
  int port = 0;
  const auto server =
      grpc::ServerBuilder()
          .RegisterCallbackGenericService(&echo)
          .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(),
                            &port)
          .BuildAndStart();
  std::printf("%d %d\n", getpid(), port);
  std::fflush(stdout);
  server->Wait();
}
