#include "service/transport/connection_admission.h"

#include <functional>
#include <optional>

#include "service/transport/identity.h"

namespace isokex {
namespace {

namespace tls = grpc::experimental;

class ConnectionAdmission final : public tls::ExternalCertificateVerifier {
 public:
  ConnectionAdmission(const CallServices& services,
                      ConnectionShares& connections)
      : services_(services), connections_(connections) {}

  bool Verify(tls::TlsCustomVerificationCheckRequest* request,
              std::function<void(grpc::Status)> /*callback*/,
              grpc::Status* status) override {
    CertificateNames names = {.common_name = {request->common_name().data(),
                                              request->common_name().size()}};
    for (const grpc::string_ref& name : request->dns_names()) {
      names.dns_names.emplace_back(name.data(), name.size());
    }
    for (const grpc::string_ref& uri : request->uri_names()) {
      names.uris.emplace_back(uri.data(), uri.size());
    }
    if (!MakeRoomFor(Identify(names, services_.callers))) {
      *status = {grpc::StatusCode::RESOURCE_EXHAUSTED,
                 "--max_connections are open, and this caller has its share"};
    }
    return true;  // The answer is in `status`, and no callback follows.
  }

  void Cancel(tls::TlsCustomVerificationCheckRequest* /*request*/) override {}

 private:
  bool MakeRoomFor(const Origin& origin) {
    if (origin.caller != nullptr) return connections_.MakeRoomFor(origin.share);
    return services_.tokens != nullptr ? connections_.MakeRoomForUnknown()
                                       : connections_.MakeRoomFor(std::nullopt);
  }

  const CallServices& services_;
  ConnectionShares& connections_;
};

}  // namespace

std::shared_ptr<tls::CertificateVerifier> MakeConnectionAdmission(
    const CallServices& services, ConnectionShares& connections) {
  return tls::ExternalCertificateVerifier::Create<ConnectionAdmission>(
      services, connections);
}

}  // namespace isokex
