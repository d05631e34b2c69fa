#include "client/connection.h"

#include <arpa/inet.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <netdb.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "base/files/text_file.h"
#include "base/net/tls_files.h"
#include "proto/mapping/wire.h"

namespace isokex {
namespace {

constexpr char kServiceConfig[] = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "retryThrottling": {"maxTokens": 100, "tokenRatio": 0.5},
  "methodConfig": [{
    "name": [{"service": "isokex.v1.KeyExchangeService"}],
    "retryPolicy": {
      "maxAttempts": 5, "initialBackoff": "0.1s", "maxBackoff": "2s",
      "backoffMultiplier": 2,
      "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"]}}]})";

// gRPC retries only a call that fits here with its headers, and the default is
// 256 KiB.
constexpr int kRetryBufferBytes = kMaxMessageBytes + (64 << 10);

bool IsOnThisMachine(const std::string& address) {
  const std::string host = address.substr(0, address.rfind(':'));
  in_addr ipv4{};
  return address.starts_with("unix:") || host == "localhost" ||
         host == "[::1]" ||
         (host.starts_with("127.") &&
          inet_pton(AF_INET, host.c_str(), &ipv4) == 1);
}

// Empty if the flag was not given.
absl::StatusOr<std::string> ReadPem(const std::string& path,
                                    std::string_view flag) {
  if (path.empty()) return "";
  const auto content = ReadFile(path, kMaxDocumentBytes);
  ABSL_RETURN_IF_ERROR(About(absl::StrCat("--", flag), content.status()));
  std::string pem(AsString(*content));
  if (pem.find("-----BEGIN") == std::string::npos) {
    return BadInput(
        "--", flag,
        ": the file is not PEM; if it is UTF-16 or DER, convert it");
  }
  return pem;
}

bool UsesTls(const ConnectionOptions& given) {
  return given.tls || !given.tls_ca.empty() || !given.tls_cert.empty() ||
         !given.tls_server_name.empty();
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> Credentials(
    const ConnectionOptions& given) {
  if (given.tls_cert.empty() != given.tls_key.empty()) {
    return BadInput("--tls-cert and --tls-key go together");
  }
  if (UsesTls(given)) {
    ABSL_ASSIGN_OR_RETURN(auto authority, ReadPem(given.tls_ca, "tls-ca"));
    ABSL_ASSIGN_OR_RETURN(auto key, ReadPem(given.tls_key, "tls-key"));
    ABSL_ASSIGN_OR_RETURN(auto certificate,
                          ReadPem(given.tls_cert, "tls-cert"));
    if (!authority.empty()) {
      ABSL_RETURN_IF_ERROR(CheckServerAuthorities(authority));
    }
    if (!key.empty()) {
      ABSL_RETURN_IF_ERROR(CheckClientIdentity(certificate, key));
    }
    return grpc::SslCredentials({authority, key, certificate});
  }
  if (!IsOnThisMachine(given.server) && !given.allow_plaintext) {
    return BadInput(
        "keys would cross the network unprotected; give --tls or --tls-ca, or "
        "else --allow-plaintext");
  }
  return grpc::InsecureChannelCredentials();
}

// In TLS 1.3 a client has finished its handshake before the server judges its
// certificate, so a refusal looks like any lost connection.
std::string_view HangupCause(const ConnectionOptions& given) {
  if (!UsesTls(given)) return "want TLS: give --tls or --tls-ca";
  if (given.tls_cert.empty()) {
    return "want a client certificate: give --tls-cert and --tls-key";
  }
  return "refuse --tls-cert, as expired or from another authority";
}

// gRPC tells the kinds of a failed connection apart only in words.
bool Mentions(std::string_view message,
              std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) {
    return absl::StrContains(message, phrase);
  });
}

bool NobodyListens(std::string_view message) {
  return Mentions(message, {"Connection refused", "unreachable",
                            "Cannot assign", "not supported by protocol"});
}

bool ServerHungUp(std::string_view message) {
  return Mentions(message, {"last error"}) &&
         Mentions(message, {"Socket closed", "Connection reset", "Broken pipe",
                            "End of TCP stream", "ALERT"}) &&
         !Mentions(message, {"andshake"});
}

// gRPC's targets for each address of HOST:PORT. None for another kind of name.
std::vector<std::string> AddressesOf(const std::string& server) {
  const size_t colon = server.rfind(':');
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (colon == std::string::npos || getaddrinfo(server.substr(0, colon).c_str(),
                                                nullptr, &hints, &found) != 0) {
    return {};
  }
  const absl::Cleanup release = [found] { freeaddrinfo(found); };
  std::vector<std::string> targets;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    char host[NI_MAXHOST] = {};
    getnameinfo(each->ai_addr, each->ai_addrlen, host, sizeof(host), nullptr, 0,
                NI_NUMERICHOST);
    targets.push_back(
        each->ai_family == AF_INET6
            ? absl::StrCat("ipv6:[", host, "]", server.substr(colon))
            : absl::StrCat("ipv4:", host, server.substr(colon)));
  }
  return targets;
}

}  // namespace

absl::StatusOr<Connection> Connection::Create(const ConnectionOptions& given) {
  Connection connection;
  connection.server_ = given.server;
  connection.hangup_cause_ = HangupCause(given);
  ABSL_ASSIGN_OR_RETURN(connection.credentials_, Credentials(given));
  grpc::ChannelArguments& options = connection.options_;
  options.SetServiceConfigJSON(kServiceConfig);
  options.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, kRetryBufferBytes);
  if (IsOnThisMachine(connection.server_)) {
    options.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  }
  if (!given.tls_server_name.empty()) {
    options.SetSslTargetNameOverride(given.tls_server_name);
  }
  return connection;
}

std::shared_ptr<grpc::Channel> Connection::Open() const {
  return grpc::CreateCustomChannel(server_, credentials_, options_);
}

std::string Connection::Explain(
    const grpc::Status& failure,
    std::chrono::system_clock::time_point deadline) const {
  std::string message = failure.error_message();
  if (failure.error_code() != grpc::StatusCode::UNAVAILABLE) return message;
  // gRPC reports the last address to fail. Of localhost's two, that may be the
  // one on which no server listens.
  if (NobodyListens(message)) {
    for (const std::string& address : AddressesOf(server_)) {
      const std::string other = FailureAt(address, deadline);
      if (!other.empty() && !NobodyListens(other)) message = other;
    }
  }
  if (!ServerHungUp(message)) return message;
  return absl::StrCat("the server closed the connection, and may ",
                      hangup_cause_, " (", message, ")");
}

std::string Connection::FailureAt(
    const std::string& address,
    std::chrono::system_clock::time_point deadline) const {
  grpc::ChannelArguments options = options_;
  options.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  options.SetString(GRPC_ARG_DEFAULT_AUTHORITY, server_);
  grpc::GenericStub stub(
      grpc::CreateCustomChannel(address, credentials_, options));
  grpc::ClientContext context;
  context.set_deadline(deadline);
  grpc::CompletionQueue queue;
  const grpc::Slice empty;
  grpc::ByteBuffer response;
  grpc::Status status;
  const auto call = stub.PrepareUnaryCall(
      &context, "/grpc.health.v1.Health/Check", {&empty, 1}, &queue);
  call->StartCall();
  call->Finish(&response, &status, &status);
  void* tag = nullptr;
  bool finished = false;
  queue.Next(&tag, &finished);
  return status.error_code() == grpc::StatusCode::UNAVAILABLE
             ? status.error_message()
             : "";
}

}  // namespace isokex
