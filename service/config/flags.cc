#include "service/config/flags.h"

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/errors.h"
#include "base/files/text_file.h"
#include "base/flags/command_line.h"
#include "base/suite_names.h"

namespace isokex {
namespace {

// A setter parses a flag's value into its field of Options. Its error never
// quotes the value, which could be a key that was given in the wrong place.
using Setter = std::function<absl::Status(std::string_view)>;

struct ServerFlag {
  std::string_view name;
  std::string_view placeholder;  // A switch has none.
  std::string_view default_value;
  std::string_view help;
  Setter set;
};

template <class Field, class Parser>
Setter SetParsed(Field& field, Parser parse) {
  return [&field, parse](std::string_view text) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(field, parse(text));
    return absl::OkStatus();
  };
}

Setter SetText(std::string& field) {
  return [&field](std::string_view text) {
    field = text;
    return absl::OkStatus();
  };
}

Setter SetSwitch(bool& field) {
  return [&field](std::string_view text) {
    if (absl::SimpleAtob(text, &field)) return absl::OkStatus();
    return BadInput("the value is not true or false");
  };
}

Setter SetNumber(int& field, int least, int most) {
  return [&field, least, most](std::string_view text) {
    if (absl::SimpleAtoi(text, &field) && field >= least && field <= most) {
      return absl::OkStatus();
    }
    return BadInput("the value is not a whole number from ", least, " to ",
                    most);
  };
}

absl::StatusOr<std::optional<ListenAddress>> ParseAddress(
    std::string_view text) {
  if (text.empty()) return std::nullopt;
  return ListenAddress::Parse(text);
}

absl::StatusOr<std::vector<Suite>> ParseSuites(std::string_view text) {
  std::vector<Suite> suites;
  if (text.empty()) return suites;
  for (const std::string_view name : absl::StrSplit(text, ',')) {
    ABSL_ASSIGN_OR_RETURN(suites.emplace_back(),
                          ParseSuite(absl::StripAsciiWhitespace(name)));
  }
  return suites;
}

absl::StatusOr<LogFormat> ParseLogFormat(std::string_view text) {
  if (text == "text") return LogFormat::kText;
  if (text == "json") return LogFormat::kJson;
  return BadInput("the value is not text or json");
}

absl::StatusOr<LogLevel> ParseLogLevel(std::string_view text) {
  using enum LogLevel;
  for (const LogLevel level : {kDebug, kInfo, kWarning, kError}) {
    if (text == LogLevelName(level)) return level;
  }
  return BadInput("the value is not debug, info, warning or error");
}

constexpr std::string_view kFlagFile = "flagfile";

// Returns every flag of the server. The setters write to `o`.
std::vector<ServerFlag> FlagsOf(Options& o) {
  constexpr int kDay = 86400;
  static const auto* const backends =
      new std::string(absl::StrJoin(kBackendNames, "|"));
  return {
      {"listen", "ADDRESS", "127.0.0.1:50051",
       "Where to serve gRPC: HOST:PORT or unix:PATH.",
       SetParsed(o.listen, ParseAddress)},
      {"metrics_listen", "ADDRESS", "127.0.0.1:9464",
       "Where to serve /metrics; empty for nowhere.",
       SetParsed(o.metrics_listen, ParseAddress)},
      {"probe_listen", "ADDRESS", "",
       "Where to serve the health service alone, in plaintext.",
       SetParsed(o.probe_listen, ParseAddress)},
      {"workers", "N", "0",
       "Computing threads; 0 follows the CPU quota and the affinity mask.",
       SetNumber(o.workers, 0, 1024)},
      {"backend", *backends, BackendName(EngineOptions().backend),
       "The field arithmetic; auto is the fastest that the "
       "CPU has.",
       SetParsed(o.engine.backend, ParseBackend)},
      {"dlog", "METHOD", DlogMethodName(EngineOptions().dlog),
       "How compression takes logarithms: tables or on_the_fly.",
       SetParsed(o.engine.dlog, ParseDlogMethod)},
      {"min_security", "LEVEL", "broken",
       "Turn off suites below broken, classical_only or post_quantum.",
       SetParsed(o.suites.min_security, ParseSecurity)},
      {"suites", "LIST", "",
       "Turn off all but these suites, such as SIKE_P434,X_WING.",
       SetParsed(o.suites.suites, ParseSuites)},
      {"max_queue_ms", "N", "750",
       "Refuse calls while more than this much work is waiting.",
       SetNumber(o.max_queue_ms, 1, kDay * 1000)},
      {"max_queue_mib", "N", "64",
       "Memory for accepted calls: half for Batches, half for the rest.",
       SetNumber(o.max_queue_mib, 1, 65536)},
      {"max_connections", "N", "1024", "Close connections beyond this many.",
       SetNumber(o.max_connections, 1, 1000000)},
      {"max_streams", "N", "2048", "Concurrent calls on one connection.",
       SetNumber(o.max_streams, 1, 1000000)},
      {"max_connection_age_seconds", "N", "300",
       "Ask clients to reconnect after about this long; 0 for never.",
       SetNumber(o.max_connection_age_seconds, 0, 7 * kDay)},
      {"tls_cert", "FILE", "",
       "The server's certificate chain, in PEM. Reloaded when it changes.",
       SetText(o.tls_cert)},
      {"tls_key", "FILE", "", "The private key of --tls_cert, in PEM.",
       SetText(o.tls_key)},
      {"tls_client_ca", "FILE", "",
       "Require client certificates from these authorities, in PEM.",
       SetText(o.tls_client_ca)},
      {"allowed_clients", "LIST", "",
       "The DNS and URI names of the client certificates that may call. Each "
       "is a caller with sealed keys of its own.",
       SetParsed(o.allowed_clients, CallerDirectory::ParseList)},
      {"token_keys", "FILE", "",
       "Take bearer tokens signed with a key of this JWKS, from the subjects "
       "in --policy. Reloaded when it changes.",
       SetText(o.token_keys)},
      {"token_issuer", "TEXT", "", "The issuer that a token must name.",
       SetText(o.token_issuer)},
      {"token_audience", "TEXT", "", "The audience that a token must name.",
       SetText(o.token_audience)},
      {"policy", "FILE", "",
       "Who may call and what each may do, in JSON. Reloaded when it changes.",
       SetText(o.policy)},
      {"allow_plaintext", "", "false", "Listen beyond loopback without TLS.",
       SetSwitch(o.allow_plaintext)},
      {"keyring", "FILE", "",
       "The keys that seal private keys. Reloaded when it changes.",
       SetText(o.keyring)},
      {"keyring_command", "COMMAND", "",
       "A program that prints the keyring, with its arguments. It runs without "
       "a shell: at start, every minute and on SIGHUP.",
       SetText(o.keyring_command)},
      {"allow_anonymous", "", "false",
       "Serve a keyring beyond loopback without client certificates or tokens, "
       "behind a mesh or proxy that admits only known callers.",
       SetSwitch(o.allow_anonymous)},
      {"require_sealed_keys", "", "false",
       "Refuse raw private keys, except in SealPrivateKey.",
       SetSwitch(o.require_sealed_keys)},
      {"audit_log", "FILE", "",
       "Append a JSON line for each use of a private key, and each denial.",
       SetText(o.audit_log)},
      {"drain_seconds", "N", "0",
       "After SIGTERM, report NOT_SERVING but take new calls for this long.",
       SetNumber(o.drain_seconds, 0, kDay)},
      {"grace_seconds", "N", "20",
       "After the drain, give accepted calls this long to finish.",
       SetNumber(o.grace_seconds, 0, kDay)},
      {"log_format", "text|json", "text", "The form of the log's lines.",
       SetParsed(o.log_format, ParseLogFormat)},
      {"log_level", "LEVEL", "info",
       "The least that is logged: debug, info, warning or error.",
       SetParsed(o.log_level, ParseLogLevel)},
      {kFlagFile, "FILE", "", "Read flags from here, one --name=value a line.",
       [](std::string_view) { return absl::OkStatus(); }},
  };
}

// A flag's value before it is parsed.
struct Setting {
  std::string value;
  std::string origin;  // Messages name it, as in "--workers".
};
using Settings =
    std::map<std::string_view, Setting>;  // The key is a flag's name.

Program ProgramOf(std::span<const ServerFlag> flags) {
  Program program = {
      .syntax = {.name = "isokexd",
                 .summary = "Serves key exchange and key encapsulation over "
                            "gRPC."},
      .notes =
          "SIDH and SIKE are broken: use X_WING to protect anything.\n\n"
          "Each flag is also a variable: --log_level is ISOKEX_LOG_LEVEL. "
          "The command line wins over variables, and they win over the "
          "flag file.",
      .overrides = Overrides::kAllowed};
  for (const ServerFlag& flag : flags) {
    program.syntax.flags.push_back(
        {flag.name, flag.placeholder, flag.help, flag.default_value});
  }
  return program;
}

// The flags replace earlier ones of the same name. `place` goes before the
// origin of each.
void AddSettings(const CommandLine& line, std::string_view place,
                 Settings& settings) {
  for (const auto& [name, value] : line.values) {
    settings[name] = {value, absl::StrCat(place, "--", name)};
  }
}

// CLI11's own reading of variables would skip an empty one, which here turns a
// listener off, and would rank them below the flag file. Other ISOKEX_*
// variables are no error: Kubernetes sets ISOKEX_PORT and more for a Service of
// that name.
Settings ReadVariables(std::span<const ServerFlag> flags,
                       const GetVariable& get_variable) {
  Settings settings;
  for (const ServerFlag& flag : flags) {
    const std::string name = "ISOKEX_" + absl::AsciiStrToUpper(flag.name);
    if (const char* value = get_variable(name.c_str())) {
      settings[flag.name] = {value, name};
    }
  }
  return settings;
}

absl::Status ReadFlagLine(const Program& program, std::string_view line,
                          std::string_view place, Settings& settings) {
  const auto parsed = ParseCommandLine(program, {&line, 1});
  const auto has = [&](const char* text) {
    return absl::StrContains(line, text);
  };
  // Either would otherwise become part of a value, such as a socket's path. A
  // command, however, has flags of its own.
  const bool is_command =
      parsed.ok() && parsed->values.contains("keyring_command");
  if (has(" # ") || has("\t# ") ||
      (!is_command && (has(" --") || has("\t--")))) {
    return BadInput("each flag and each comment needs a line of its own");
  }
  ABSL_RETURN_IF_ERROR(parsed.status());
  if (!parsed->text.empty()) return BadInput("this flag is no setting");
  AddSettings(*parsed, place, settings);
  if (settings.contains(kFlagFile)) {
    return BadInput("a flag file cannot name another");
  }
  return absl::OkStatus();
}

// CLI11's own reader of files takes only TOML and INI.
absl::StatusOr<Settings> ReadFlagFile(const Program& program,
                                      const Setting& path) {
  Settings settings;
  if (path.value.empty()) return settings;
  const absl::StatusOr<SecretBytes> content =
      ReadFile(path.value, kMaxFileBytes, FileTypes::kRegularOnly);
  if (!content.ok()) return About(path.origin, content.status());
  const auto text = Text::Decode(*content);
  if (!text.ok()) return About(path.origin, About(path.value, text.status()));
  for (const Line& line : text->SignificantLines()) {
    const std::string place = absl::StrCat(path.value, " line ", line.number);
    ABSL_RETURN_IF_ERROR(
        About(place, ReadFlagLine(program, line.text, place + ": ", settings)));
  }
  return settings;
}

// An unset variable in "--allowed_clients=$NAMES" must not admit everybody.
absl::Status CheckCallersWereNotLost(const Settings& given) {
  const auto has_value = [&](std::string_view name) {
    return given.contains(name) && !given.at(name).value.empty();
  };
  if (!has_value("tls_client_ca") || has_value("allowed_clients") ||
      has_value("policy")) {
    return absl::OkStatus();
  }
  for (const std::string_view name : {"allowed_clients", "policy"}) {
    if (!given.contains(name)) continue;
    return BadInput(given.at(name).origin,
                    " is empty; leave it out to admit every certificate of "
                    "--tls_client_ca, or give a --policy with no callers");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Invocation> ParseFlags(
    std::span<const std::string_view> arguments,
    const GetVariable& get_variable) {
  Invocation invocation;
  const std::vector<ServerFlag> flags = FlagsOf(invocation.options);
  const Program program = ProgramOf(flags);
  ABSL_ASSIGN_OR_RETURN(const CommandLine line,
                        ParseCommandLine(program, arguments));
  invocation.text = line.text;
  if (!line.text.empty()) return invocation;

  Settings settings;
  AddSettings(line, "", settings);
  // A merge keeps what is already there, so the earlier source wins.
  settings.merge(ReadVariables(flags, get_variable));
  ABSL_ASSIGN_OR_RETURN(Settings from_file,
                        ReadFlagFile(program, settings[kFlagFile]));
  settings.merge(from_file);
  ABSL_RETURN_IF_ERROR(CheckCallersWereNotLost(settings));

  for (const ServerFlag& flag : flags) {
    const Setting fallback = {std::string(flag.default_value),
                              absl::StrCat("--", flag.name)};
    const Setting& setting =
        settings.emplace(flag.name, fallback).first->second;
    ABSL_RETURN_IF_ERROR(About(setting.origin, flag.set(setting.value)));
  }
  ABSL_RETURN_IF_ERROR(CheckOptions(invocation.options));
  return invocation;
}

}  // namespace isokex
