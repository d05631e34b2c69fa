// Finds out who is calling, from a connection and its certificate.

#ifndef ISOKEX_SERVICE_TRANSPORT_IDENTITY_H_
#define ISOKEX_SERVICE_TRANSPORT_IDENTITY_H_

#include <grpc/grpc.h>

#include <string_view>
#include <vector>

#include "service/call/origin.h"
#include "service/policy/caller_directory.h"

namespace isokex {

struct CertificateNames {
  std::vector<std::string_view> dns_names;
  std::vector<std::string_view> uris;
  std::string_view common_name;
};

// Without a directory the caller has no name, and the share is the
// certificate's.
Origin Identify(const CertificateNames& names, const CurrentCallers& callers);

// It is asked for each call, so a new policy holds on open connections too.
// Without a certificate, the share is the connection's.
Origin Identify(grpc_call* call, const CurrentCallers& callers);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_IDENTITY_H_
