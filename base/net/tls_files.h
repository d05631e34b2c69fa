// Checks a certificate chain, its key and the clients' authorities before they
// are used. gRPC would adopt a bad file, and then fail every handshake.

#ifndef ISOKEX_BASE_NET_TLS_FILES_H_
#define ISOKEX_BASE_NET_TLS_FILES_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace isokex {

// These are the contents of the files, in PEM.
struct TlsFiles {
  std::string_view certificate_chain;
  std::string_view private_key;
  std::optional<std::string_view> client_ca;
};

// Each time is the earliest expiry in its file.
struct TlsExpiry {
  absl::Time server;
  std::optional<absl::Time> client_ca;
};

// An error names the flag of the file at fault.
absl::StatusOr<TlsExpiry> CheckTlsFiles(const TlsFiles& files, absl::Time now);

// These check a client's files, and their errors name the command's flags.
absl::Status CheckClientIdentity(std::string_view certificate_chain,
                                 std::string_view private_key);
absl::Status CheckServerAuthorities(std::string_view authorities);

}  // namespace isokex

#endif  // ISOKEX_BASE_NET_TLS_FILES_H_
