#include "service/transport/identity.h"

#include <grpc/grpc_security.h>
#include <grpc/grpc_security_constants.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace isokex {
namespace {

constexpr const char* kAuthorization = "authorization";

std::vector<std::string_view> ValuesOf(const grpc_auth_context* connection,
                                       const char* name) {
  std::vector<std::string_view> values;
  grpc_auth_property_iterator properties =
      grpc_auth_context_find_properties_by_name(connection, name);
  while (const grpc_auth_property* property =
             grpc_auth_property_iterator_next(&properties)) {
    values.emplace_back(property->value, property->value_length);
  }
  return values;
}

// Such as "CN=a, DNS:a.test, URI:spiffe://test/a".
std::string Describe(const CertificateNames& names) {
  std::string text = absl::StrCat("CN=", names.common_name);
  for (const auto name : names.dns_names)
    absl::StrAppend(&text, ", DNS:", name);
  for (const auto uri : names.uris) absl::StrAppend(&text, ", URI:", uri);
  return text;
}

const std::shared_ptr<const Caller>& Anyone() {
  static const auto* const anyone =
      new std::shared_ptr(std::make_shared<const Caller>());
  return *anyone;
}

Origin OriginOf(const std::shared_ptr<const Caller>& caller) {
  return {caller, {absl::HashOf(caller->name), caller->weight}};
}

Origin IdentifyByToken(const grpc::ServerContext& context,
                       const grpc_auth_context* connection,
                       const CallServices& services) {
  const auto& headers = context.client_metadata();
  std::string_view authorization;
  // Of several, a proxy may have judged by another than we would.
  if (headers.count(kAuthorization) == 1) {
    const grpc::string_ref& value = headers.find(kAuthorization)->second;
    authorization = {value.data(), value.size()};
  }
  // A later connection may get the same context's address.
  const uint64_t connection_id = absl::HashOf(connection, context.peer());
  TokenBearer bearer = services.tokens->Check(
      authorization, connection_id, *services.callers.Get(), absl::Now());
  if (bearer.caller != nullptr) return OriginOf(bearer.caller);
  return {.token_refusal = std::move(bearer.refusal),
          .subject = std::move(bearer.subject)};
}

}  // namespace

Origin Identify(const CertificateNames& names, const CurrentCallers& callers) {
  const std::shared_ptr<const CallerDirectory> directory = callers.Get();
  if (directory == nullptr) {
    return {Anyone(),
            {absl::HashOf(names.dns_names, names.uris, names.common_name)}};
  }
  const std::shared_ptr<const Caller> caller =
      directory->Match(names.dns_names, names.uris);
  if (caller == nullptr) return {.certificate = Describe(names)};
  return OriginOf(caller);
}

Origin Identify(Rpc& rpc, const CallServices& services) {
  const CurrentCallers& callers = services.callers;
  grpc_auth_context* const connection = grpc_call_auth_context(rpc.c_call());
  const absl::Cleanup release = [=] { grpc_auth_context_release(connection); };
  const bool has_certificate =
      !ValuesOf(connection, GRPC_X509_PEM_CERT_PROPERTY_NAME).empty();
  if (services.tokens != nullptr &&
      (!has_certificate ||
       rpc.context().client_metadata().contains(kAuthorization))) {
    return IdentifyByToken(rpc.context(), connection, services);
  }
  if (!has_certificate && callers.Get() == nullptr) {
    // gRPC makes one context for each connection, and each call keeps it alive.
    // The peer's address would be the same for all clients of a unix socket.
    return {Anyone(), {reinterpret_cast<uintptr_t>(connection)}};
  }
  const auto common_names = ValuesOf(connection, GRPC_X509_CN_PROPERTY_NAME);
  return Identify({ValuesOf(connection, GRPC_PEER_DNS_PROPERTY_NAME),
                   ValuesOf(connection, GRPC_PEER_URI_PROPERTY_NAME),
                   common_names.empty() ? "" : common_names.front()},
                  callers);
}

}  // namespace isokex
