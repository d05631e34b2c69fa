// Agrees on a key with X-Wing. Usage: exchange TARGET [CA_FILE]

#include <grpcpp/grpcpp.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <memory>
#include <string>

#include "isokex/v1/key_exchange.grpc.pb.h"

namespace {

namespace api = isokex::v1;
using Stub = api::KeyExchangeService::Stub;

// The server keeps no state, so every call is safe to retry, on any replica.
constexpr char kServiceConfig[] = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "methodConfig": [{
    "name": [{"service": "isokex.v1.KeyExchangeService"}],
    "retryPolicy": {
      "maxAttempts": 4, "initialBackoff": "0.05s", "maxBackoff": "1s",
      "backoffMultiplier": 2,
      "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"]}}]})";
constexpr std::chrono::seconds kDeadline(5);

[[noreturn]] void Fail(const std::string& message) {
  std::cerr << message << '\n';
  std::exit(1);
}

std::shared_ptr<grpc::Channel> Connect(const char* target,
                                       const char* ca_file) {
  auto credentials = grpc::InsecureChannelCredentials();
  if (ca_file != nullptr) {
    grpc::SslCredentialsOptions tls;
    std::ifstream file(ca_file);
    if (!std::getline(file, tls.pem_root_certs, '\0'))
      Fail("cannot read CA_FILE");
    credentials = grpc::SslCredentials(tls);
  }
  grpc::ChannelArguments options;
  options.SetServiceConfigJSON(kServiceConfig);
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

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) Fail("usage: exchange TARGET [CA_FILE]");
  Stub service(Connect(argv[1], argv[2]));

  // The receiver publishes a public key.
  api::GenerateKeyPairRequest generate;
  generate.set_suite(api::SUITE_X_WING);
  const auto pair = Call(service, &Stub::GenerateKeyPair, generate);

  // The sender keeps the secret, and sends the ciphertext.
  api::EncapsulateRequest encapsulate;
  encapsulate.set_suite(api::SUITE_X_WING);
  encapsulate.set_public_key(pair.public_key());
  const auto sent = Call(service, &Stub::Encapsulate, encapsulate);

  api::DecapsulateRequest decapsulate;
  decapsulate.set_suite(api::SUITE_X_WING);
  *decapsulate.mutable_private_key() = pair.private_key();
  decapsulate.set_ciphertext(sent.ciphertext());
  const auto received = Call(service, &Stub::Decapsulate, decapsulate);

  if (received.shared_secret() != sent.shared_secret())
    Fail("the secrets differ");
  std::cout << "both sides hold the same " << sent.shared_secret().size()
            << "-byte secret\n";
}
