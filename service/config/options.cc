#include "service/config/options.h"

#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "base/net/loopback.h"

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
  if (options.takes_tokens() == options.token_issuer.empty() ||
      options.takes_tokens() == options.token_audience.empty()) {
    return BadInput(
        "--token_keys, --token_issuer and --token_audience go together");
  }
  // An issuer such as Kubernetes gives anybody a token for any audience.
  if (options.takes_tokens() && options.policy.empty()) {
    return BadInput("--token_keys needs a --policy that lists the subjects");
  }
  if (!options.policy.empty() && !options.checks_callers()) {
    return BadInput("--policy needs --tls_client_ca or --token_keys");
  }
  if (!options.allowed_clients.empty() && options.tls_client_ca.empty()) {
    return BadInput("--allowed_clients needs --tls_client_ca");
  }
  const bool reaches_others = !IsLoopback(options.listen->ToString());
  if (reaches_others && !tls && options.takes_tokens()) {
    return BadInput(
        "--token_keys needs --tls_cert and --tls_key beyond loopback, since "
        "whoever reads a token can call with it");
  }
  if (reaches_others && !tls && !options.allow_plaintext) {
    return BadInput(
        "--listen would carry private keys beyond loopback in plaintext; give "
        "--tls_cert and --tls_key, or --allow_plaintext");
  }
  if (!options.keyring.empty() && !options.keyring_command.empty()) {
    return BadInput(
        "--keyring_command takes the place of --keyring; give only one");
  }
  // An authority alone keeps strangers out. A policy is not demanded too, since
  // it would rename the callers, whose stored keys would then no longer open.
  if (reaches_others && options.has_keyring() && !options.checks_callers() &&
      !options.allow_anonymous) {
    return BadInput(
        "with a keyring beyond loopback, anyone who can connect could use any "
        "sealed key; require client certificates with --tls_client_ca or "
        "tokens with --token_keys, or give --allow_anonymous if a mesh or "
        "proxy admits only known callers");
  }
  if (options.require_sealed_keys && !options.has_keyring()) {
    return BadInput(
        "--require_sealed_keys needs --keyring or --keyring_command");
  }
  if (options.suites.Offered().empty()) {
    return BadInput("--suites and --min_security leave no suite to serve");
  }
  return absl::OkStatus();
}

}  // namespace isokex
