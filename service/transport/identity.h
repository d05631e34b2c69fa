// Finds out who is calling, from a connection, its certificate and the call's
// token.

#ifndef ISOKEX_SERVICE_TRANSPORT_IDENTITY_H_
#define ISOKEX_SERVICE_TRANSPORT_IDENTITY_H_

#include <string_view>
#include <vector>

#include "service/call/call.h"
#include "service/call/origin.h"
#include "service/policy/caller_directory.h"
#include "service/transport/rpc.h"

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
// Without a certificate, the share is the connection's. On a server that takes
// tokens, a call that has one is judged by that alone.
Origin Identify(Rpc& rpc, const CallServices& services);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_IDENTITY_H_
