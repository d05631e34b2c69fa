#include "service/config/options.h"

#include "absl/strings/str_cat.h"
#include "base/errors.h"

namespace isokex {

absl::Status CheckOptions(const Options& options) {
  const bool tls = !options.tls_cert.empty();
  if (!options.listen) return BadInput("--listen needs an address");
  if (options.metrics_listen && options.metrics_listen->is_unix()) {
    return BadInput("--metrics_listen takes HOST:PORT, not a unix: address");
  }
  if (tls == options.tls_key.empty()) {
    return BadInput("--tls_cert and --tls_key go together");
  }
  if (!tls && !options.tls_client_ca.empty()) {
    return BadInput("--tls_client_ca needs --tls_cert and --tls_key");
  }
  if (!options.policy.empty() && !options.allowed_clients.empty()) {
    return BadInput(
        "--policy takes the place of --allowed_clients; give only one");
  }
  if (!options.policy.empty() && options.tls_client_ca.empty()) {
    return BadInput("--policy needs --tls_client_ca");
  }
  if (!options.allowed_clients.empty() && options.tls_client_ca.empty()) {
    return BadInput("--allowed_clients needs --tls_client_ca");
  }
  if (!tls && !options.allow_plaintext && !options.listen->is_local()) {
    return BadInput(
        "--listen=", options.listen->ToString(),
        " would carry private keys beyond loopback in plaintext; give "
        "--tls_cert and --tls_key, or --allow_plaintext");
  }
  if (options.require_sealed_keys && options.keyring.empty()) {
    return BadInput("--require_sealed_keys needs --keyring");
  }
  if (options.suites.Offered().empty()) {
    return BadInput("--suites and --min_security leave no suite to serve");
  }
  return absl::OkStatus();
}

}  // namespace isokex
