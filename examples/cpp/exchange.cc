// Agrees on keys as production would: with a client certificate, and with
// sealed private keys.
//
// Usage: exchange TARGET [CA_FILE [CERT_FILE KEY_FILE]]

#include <grpcpp/grpcpp.h>
#include <openssl/crypto.h>

#include <charconv>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "isokex/v1/key_exchange.grpc.pb.h"

namespace {

namespace api = isokex::v1;
using Stub = api::KeyExchangeService::Stub;
using Clock = std::chrono::system_clock;

// This bounds a call together with its retries.
constexpr std::chrono::seconds kTimeout(10);

[[noreturn]] void Fail(const std::string& message) {
  std::cerr << message << '\n';
  std::exit(1);
}

std::string ReadPem(const std::string& path) {
  std::string pem;
  std::ifstream file(path);
  if (!std::getline(file, pem, '\0')) Fail("cannot read " + path);
  return pem;
}

std::shared_ptr<grpc::ChannelCredentials> LoadCredentials(
    const std::vector<std::string>& tls_files) {
  if (tls_files.empty()) return grpc::InsecureChannelCredentials();
  grpc::SslCredentialsOptions tls;
  tls.pem_root_certs = ReadPem(tls_files[0]);
  if (tls_files.size() == 3) {
    tls.pem_cert_chain = ReadPem(tls_files[1]);
    tls.pem_private_key = ReadPem(tls_files[2]);
  }
  return grpc::SslCredentials(tls);
}

// An overloaded server says how long to pause.
std::chrono::milliseconds PauseAfter(const grpc::ClientContext& failed) {
  const auto& trailers = failed.GetServerTrailingMetadata();
  const auto pushback = trailers.find("grpc-retry-pushback-ms");
  int milliseconds = 250;
  if (pushback != trailers.end()) {
    std::from_chars(pushback->second.begin(), pushback->second.end(),
                    milliseconds);
  }
  return std::chrono::milliseconds(milliseconds);
}

// Each thread needs a Service of its own.
class Service {
 public:
  Service(std::string target, const std::vector<std::string>& tls_files)
      : target_(std::move(target)), credentials_(LoadCredentials(tls_files)) {
    Connect();
  }

  // The server keeps no state, so every call is safe to retry, on any replica.
  // gRPC's own retries would stop after five attempts.
  template <class Request, class Response>
  Response Call(grpc::Status (Stub::*rpc)(grpc::ClientContext*, const Request&,
                                          Response*),
                const Request& request) {
    const Clock::time_point deadline = Clock::now() + kTimeout;
    while (true) {
      // A channel that has failed waits ever longer before it tries again.
      if (channel_->GetState(false) == GRPC_CHANNEL_TRANSIENT_FAILURE)
        Connect();
      grpc::ClientContext context;
      context.set_deadline(deadline);
      Stub stub(channel_);
      Response response;
      const grpc::Status status = (stub.*rpc)(&context, request, &response);
      if (status.ok()) return response;
      const bool may_pass = status.error_code() == grpc::UNAVAILABLE ||
                            status.error_code() == grpc::RESOURCE_EXHAUSTED;
      const auto pause = PauseAfter(context);
      if (!may_pass || Clock::now() + pause >= deadline)
        Fail(status.error_message());
      std::this_thread::sleep_for(pause);
    }
  }

 private:
  void Connect() {
    grpc::ChannelArguments options;
    options.SetLoadBalancingPolicyName("round_robin");
    options.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    // A replica that comes back is found soon, while others still serve. The
    // second option is the time that one attempt to connect gets.
    options.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2000);
    options.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 5000);
    channel_ = grpc::CreateCustomChannel(target_, credentials_, options);
  }

  const std::string target_;
  const std::shared_ptr<grpc::ChannelCredentials> credentials_;
  std::shared_ptr<grpc::Channel> channel_;
};

// The private key comes back sealed, so this program never holds it raw.
api::GenerateKeyPairResponse Generate(Service& service, api::Suite suite) {
  api::GenerateKeyPairRequest request;
  request.set_suite(suite);
  request.set_seal(true);
  return service.Call(&Stub::GenerateKeyPair, request);
}

void Report(const char* name, const std::string& ours,
            const std::string& theirs) {
  if (ours != theirs) Fail("the secrets differ");
  std::cout << name << ": both sides hold the same " << ours.size()
            << "-byte secret\n";
}

void WithACiphertext(Service& service) {
  // The receiver publishes a public key.
  const auto pair = Generate(service, api::SUITE_X_WING);

  // The sender keeps the secret, and sends the ciphertext.
  api::EncapsulateRequest encapsulate;
  encapsulate.set_suite(api::SUITE_X_WING);
  encapsulate.set_public_key(pair.public_key());
  const auto sent = service.Call(&Stub::Encapsulate, encapsulate);

  api::DecapsulateRequest decapsulate;
  decapsulate.set_suite(api::SUITE_X_WING);
  *decapsulate.mutable_private_key() = pair.private_key();
  decapsulate.set_ciphertext(sent.ciphertext());
  Report("X-Wing", sent.shared_secret(),
         service.Call(&Stub::Decapsulate, decapsulate).shared_secret());
}

// This is for parties who cannot send a ciphertext. Each has published a key.
void WithoutTalking(Service& service) {
  constexpr api::Suite kSuite = api::SUITE_CTIDH_1024_X25519;
  const auto agree = [&](const auto& own, const auto& peer) {
    api::ComputeSharedSecretRequest request;
    request.set_suite(kSuite);
    *request.mutable_private_key() = own.private_key();
    request.set_peer_public_key(peer.public_key());
    request.mutable_derive()->set_length(32);
    return service.Call(&Stub::ComputeSharedSecret, request).shared_secret();
  };
  const auto first = Generate(service, kSuite),
             second = Generate(service, kSuite);
  Report("CTIDH", agree(first, second), agree(second, first));
}

}  // namespace

int main(int argc, char** argv) {
  // gRPC's threads can outlive main, and crash if OpenSSL cleans up at exit.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
  if (argc != 2 && argc != 3 && argc != 5)
    Fail("usage: exchange TARGET [CA_FILE [CERT_FILE KEY_FILE]]");
  Service service(argv[1], {argv + 2, argv + argc});
  WithACiphertext(service);
  WithoutTalking(service);
}
