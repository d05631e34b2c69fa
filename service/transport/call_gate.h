// Turns new calls away with UNAVAILABLE once the server is shutting down.
//
// gRPC itself ends a call that crosses its GOAWAY as CANCELLED, which clients
// do not retry. The credentials' metadata processor is the only code of ours
// that sees such a call first.

#ifndef ISOKEX_SERVICE_TRANSPORT_CALL_GATE_H_
#define ISOKEX_SERVICE_TRANSPORT_CALL_GATE_H_

#include <grpc/credentials.h>
#include <grpcpp/security/auth_metadata_processor.h>
#include <grpcpp/security/server_credentials.h>

#include <atomic>
#include <cstddef>

namespace isokex {

// It is thread-safe.
class CallGate final : public grpc::AuthMetadataProcessor {
 public:
  void Close() { closed_ = true; }
  grpc::Status Verdict() const {
    if (!closed_) return grpc::Status::OK;
    return {grpc::StatusCode::UNAVAILABLE,
            "the server is shutting down; retry on another replica"};
  }

  bool IsBlocking() const override { return false; }
  grpc::Status Process(const InputMetadata& /*headers*/,
                       grpc::AuthContext* /*peer*/,
                       OutputMetadata* /*consumed*/,
                       OutputMetadata* /*response*/) override {
    return Verdict();
  }

 private:
  std::atomic<bool> closed_ = false;
};

// These are grpc::InsecureServerCredentials with a gate, which must outlive the
// server. Only gRPC's C API gives such credentials a processor.
class PlaintextCredentials final : public grpc::ServerCredentials {
 public:
  explicit PlaintextCredentials(CallGate& gate)
      : ServerCredentials(grpc_insecure_server_credentials_create()) {
    grpc_server_credentials_set_auth_metadata_processor(
        c_creds(), {.process = Process, .destroy = nullptr, .state = &gate});
  }

 private:
  static void Process(void* gate, grpc_auth_context* /*peer*/,
                      const grpc_metadata* /*headers*/, size_t /*count*/,
                      grpc_process_auth_metadata_done_cb done, void* call) {
    const grpc::Status verdict = static_cast<CallGate*>(gate)->Verdict();
    done(call, nullptr, 0, nullptr, 0,
         static_cast<grpc_status_code>(verdict.error_code()),
         verdict.error_message().c_str());
  }
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_CALL_GATE_H_
