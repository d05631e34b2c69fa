// Usage: echo_server REPLY_BYTES
//
// The least that a gRPC server can be, for loopback to set beside isokexd. It
// answers every call with that many bytes, through gRPC's usual callback API.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "grpcpp/generic/callback_generic_service.h"
#include "grpcpp/grpcpp.h"

namespace {

class Reply final : public grpc::ServerGenericBidiReactor {
 public:
  explicit Reply(const grpc::Slice& bytes) : reply_(&bytes, 1) {
    StartRead(&request_);
  }
  void OnReadDone(bool /*ok*/) override {
    StartWriteAndFinish(&reply_, {}, grpc::Status::OK);
  }
  void OnDone() override { delete this; }

 private:
  grpc::ByteBuffer request_, reply_;
};

class Echo final : public grpc::CallbackGenericService {
 public:
  explicit Echo(size_t size) : bytes_(std::string(size, 'x')) {}
  grpc::ServerGenericBidiReactor* CreateReactor(
      grpc::GenericCallbackServerContext* /*context*/) override {
    return new Reply(bytes_);
  }

 private:
  grpc::Slice bytes_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  Echo echo(std::strtoul(argv[1], nullptr, 10));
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
