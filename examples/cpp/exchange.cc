// Agrees on keys as production would: with a client certificate, and with
// sealed private keys.
//
// Usage: exchange TARGET [CA_FILE [CERT_FILE KEY_FILE]]

#include <grpcpp/grpcpp.h>
#include <openssl/crypto.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "isokex/v1/key_exchange.grpc.pb.h"

namespace {

namespace api = isokex::v1;
using Stub = api::KeyExchangeService::Stub;

// The server keeps no state, so every call is safe to retry, on any replica.
constexpr char kServiceConfig[] = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "retryThrottling": {"maxTokens": 100, "tokenRatio": 0.5},
  "methodConfig": [{
    "name": [{"service": "isokex.v1.KeyExchangeService"}],
    "retryPolicy": {
      "maxAttempts": 4, "initialBackoff": "0.05s", "maxBackoff": "1s",
      "backoffMultiplier": 2,
      "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"]}}]})";
// gRPC retries only a call that fits here, and a Batch may have 4 MiB.
constexpr int kRetryBufferBytes = 5 << 20;
constexpr std::chrono::seconds kDeadline(5);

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

std::shared_ptr<grpc::Channel> Connect(
    const std::string& target, const std::vector<std::string>& tls_files) {
  auto credentials = grpc::InsecureChannelCredentials();
  if (!tls_files.empty()) {
    grpc::SslCredentialsOptions tls;
    tls.pem_root_certs = ReadPem(tls_files[0]);
    if (tls_files.size() == 3) {
      tls.pem_cert_chain = ReadPem(tls_files[1]);
      tls.pem_private_key = ReadPem(tls_files[2]);
    }
    credentials = grpc::SslCredentials(tls);
  }
  grpc::ChannelArguments options;
  options.SetServiceConfigJSON(kServiceConfig);
  options.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, kRetryBufferBytes);
  return grpc::CreateCustomChannel(target, credentials, options);
}

template <class Request, class Response>
Response Call(Stub& service,
              grpc::Status (Stub::*rpc)(grpc::ClientContext*, const Request&,
                                        Response*),
              const Request& request) {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kDeadline);
  Response response;
  const grpc::Status status = (service.*rpc)(&context, request, &response);
  if (!status.ok()) Fail(status.error_message());
  return response;
}

// The private key comes back sealed, so this program never holds it raw.
api::GenerateKeyPairResponse Generate(Stub& service, api::Suite suite) {
  api::GenerateKeyPairRequest request;
  request.set_suite(suite);
  request.set_seal(true);
  return Call(service, &Stub::GenerateKeyPair, request);
}

void Report(const char* name, const std::string& ours,
            const std::string& theirs) {
  if (ours != theirs) Fail("the secrets differ");
  std::cout << name << ": both sides hold the same " << ours.size()
            << "-byte secret\n";
}

void WithACiphertext(Stub& service) {
  // The receiver publishes a public key.
  const auto pair = Generate(service, api::SUITE_X_WING);

  // The sender keeps the secret, and sends the ciphertext.
  api::EncapsulateRequest encapsulate;
  encapsulate.set_suite(api::SUITE_X_WING);
  encapsulate.set_public_key(pair.public_key());
  const auto sent = Call(service, &Stub::Encapsulate, encapsulate);

  api::DecapsulateRequest decapsulate;
  decapsulate.set_suite(api::SUITE_X_WING);
  *decapsulate.mutable_private_key() = pair.private_key();
  decapsulate.set_ciphertext(sent.ciphertext());
  Report("X-Wing", sent.shared_secret(),
         Call(service, &Stub::Decapsulate, decapsulate).shared_secret());
}

// Only for parties who cannot send a ciphertext. Each has published a key.
void WithoutTalking(Stub& service) {
  constexpr api::Suite kSuite = api::SUITE_CTIDH_1024_X25519;
  const auto agree = [&](const auto& own, const auto& peer) {
    api::ComputeSharedSecretRequest request;
    request.set_suite(kSuite);
    *request.mutable_private_key() = own.private_key();
    request.set_peer_public_key(peer.public_key());
    request.mutable_derive()->set_length(32);
    return Call(service, &Stub::ComputeSharedSecret, request).shared_secret();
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
  Stub service(Connect(argv[1], {argv + 2, argv + argc}));
  WithACiphertext(service);
  WithoutTalking(service);
}
