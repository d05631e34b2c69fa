// The list of --allowed_clients: the names that a client's TLS certificate must
// bear one of for the server to answer it.

#ifndef ISOKEX_SERVICE_CONFIG_ALLOWED_CLIENTS_H_
#define ISOKEX_SERVICE_CONFIG_ALLOWED_CLIENTS_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace isokex {

class AllowedClients {
 public:
  // Names between commas. One with a colon is a URI, and any other a DNS name.
  static absl::StatusOr<AllowedClients> Parse(std::string_view list);

  bool empty() const { return names_.empty(); }

  // The first entry that a certificate with these subject alternative names
  // bears: a DNS name in any case, or a URI exactly. Sealed keys are bound to
  // the result, which for a DNS name is in lower case.
  std::optional<std::string_view> Match(
      std::span<const std::string_view> dns_names,
      std::span<const std::string_view> uris) const;

 private:
  std::vector<std::string> names_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_CONFIG_ALLOWED_CLIENTS_H_
