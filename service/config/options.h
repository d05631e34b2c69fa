// The server's settings, once its flags are parsed. The table in flags.cc says
// what each field means.

#ifndef ISOKEX_SERVICE_CONFIG_OPTIONS_H_
#define ISOKEX_SERVICE_CONFIG_OPTIONS_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "core/suite.h"
#include "operations/suite_offer.h"
#include "service/config/listen_address.h"
#include "service/policy/caller_directory.h"
#include "service/telemetry/log.h"

namespace isokex {

struct Options {
  bool takes_tokens() const { return !token_keys.empty(); }
  // Returns whether every caller must show a certificate or a token.
  bool checks_callers() const {
    return !tls_client_ca.empty() || takes_tokens();
  }
  bool has_keyring() const {
    return !keyring.empty() || !keyring_command.empty();
  }

  std::optional<ListenAddress> listen;  // CheckOptions demands it.
  std::optional<ListenAddress> metrics_listen;
  std::optional<ListenAddress> probe_listen;

  int workers = 0;
  EngineOptions engine;
  SuiteOffer suites;

  int max_queue_ms = 0;
  int max_queue_mib = 0;
  int max_connections = 0;
  int max_streams = 0;
  int max_connection_age_seconds = 0;

  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  CallerDirectory allowed_clients;
  std::string token_keys;
  std::string token_issuer;
  std::string token_audience;
  std::string policy;
  bool allow_plaintext = false;

  std::string keyring;
  std::string keyring_command;
  bool allow_anonymous = false;
  bool require_sealed_keys = false;
  std::string audit_log;

  int drain_seconds = 0;
  int grace_seconds = 0;
  LogFormat log_format = LogFormat::kText;
  LogLevel log_level = LogLevel::kInfo;
};

// Refuses values that are each fine but do not go together.
absl::Status CheckOptions(const Options& options);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_CONFIG_OPTIONS_H_
