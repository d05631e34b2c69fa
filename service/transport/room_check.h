// The last step of a handshake, which asks ConnectionShares for room. gRPC has
// verified the certificate by then.

#ifndef ISOKEX_SERVICE_TRANSPORT_ROOM_CHECK_H_
#define ISOKEX_SERVICE_TRANSPORT_ROOM_CHECK_H_

#include <grpcpp/security/tls_certificate_verifier.h>

#include <memory>

#include "service/policy/caller_policy.h"
#include "service/transport/connection_shares.h"

namespace isokex {

// Both arguments must outlive the server.
std::shared_ptr<grpc::experimental::CertificateVerifier> CheckForRoom(
    const PolicyInForce& policy, ConnectionShares& connections);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_ROOM_CHECK_H_
