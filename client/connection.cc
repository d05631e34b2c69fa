#include "client/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <netdb.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "base/files/text_file.h"
#include "base/net/loopback.h"
#include "base/net/tls_files.h"

namespace isokex {
namespace {

// These keep a replica from staying unused after it is back. By default, gRPC
// waits up to two minutes between attempts, and for ever on a silent peer.
constexpr std::pair<const char*, int> kPatienceInMilliseconds[] = {
    {GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2000},
    // Despite its name, this is the time that one attempt gets.
    {GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 5000},
    {GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000},
    {GRPC_ARG_KEEPALIVE_TIME_MS, 5000},
    {GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 5000}};

// Returns an empty string if the flag was not given.
absl::StatusOr<std::string> ReadPem(const std::string& path,
                                    std::string_view flag) {
  if (path.empty()) return "";
  const auto content = ReadFile(path, kMaxDocumentBytes);
  ABSL_RETURN_IF_ERROR(About(absl::StrCat("--", flag), content.status()));
  const absl::StatusOr<Text> text = Text::Decode(*content);
  std::string pem(text.ok() ? text->utf8() : "");
  if (!absl::StrContains(pem, "-----BEGIN")) {
    return BadInput("--", flag,
                    ": the file is not PEM; if it is DER, convert it");
  }
  return pem;
}

bool UsesTls(const ClientOptions& given) {
  return given.tls || !given.tls_ca.empty() || !given.tls_cert.empty() ||
         !given.tls_server_name.empty();
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> Credentials(
    const ClientOptions& given) {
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
  if (!IsLoopback(given.server) && !given.token_file.empty()) {
    return BadInput(
        "a token never crosses the network unprotected; give --tls or "
        "--tls-ca");
  }
  if (!IsLoopback(given.server) && !given.allow_plaintext) {
    return BadInput(
        "keys would cross the network unprotected; give --tls or --tls-ca, or "
        "else --allow-plaintext");
  }
  return grpc::InsecureChannelCredentials();
}

// In TLS 1.3 a client has finished its handshake before the server judges its
// certificate, so a refusal looks like any lost connection.
std::string_view HangupCause(const ClientOptions& given) {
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

// Returns gRPC's target for each address of HOST:PORT, and none for another
// kind of name.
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

absl::StatusOr<Connection> Connection::Create(const ClientOptions& given) {
  Connection connection;
  connection.server_ = given.server;
  connection.hangup_cause_ = HangupCause(given);
  ABSL_ASSIGN_OR_RETURN(connection.credentials_, Credentials(given));
  grpc::ChannelArguments& options = connection.options_;
  options.SetLoadBalancingPolicyName("round_robin");
  options.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  options.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  options.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  for (const auto& [name, value] : kPatienceInMilliseconds)
    options.SetInt(name, value);
  if (IsLoopback(connection.server_)) {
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

bool Connection::IsTlsMismatch(const grpc::Status& failure) {
  return Mentions(failure.error_message(),
                  {"certificate verify failed", "CERTIFICATE_VERIFY_FAILED",
                   "is not in peer certificate", "wrong version number",
                   "WRONG_VERSION_NUMBER"});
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
