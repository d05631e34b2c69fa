// The last step of a handshake asks ConnectionShares for room. gRPC has
// verified the certificate by then, if there is one.

#ifndef ISOKEX_SERVICE_TRANSPORT_CONNECTION_ADMISSION_H_
#define ISOKEX_SERVICE_TRANSPORT_CONNECTION_ADMISSION_H_

#include <grpcpp/security/tls_certificate_verifier.h>

#include <memory>

#include "service/call/call.h"
#include "service/transport/connection_shares.h"

namespace isokex {

// Both arguments must outlive the server.
std::shared_ptr<grpc::experimental::CertificateVerifier>
MakeConnectionAdmission(const CallServices& services,
                        ConnectionShares& connections);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_CONNECTION_ADMISSION_H_
