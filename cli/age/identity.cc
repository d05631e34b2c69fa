#include "cli/age/identity.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/errors.h"
#include "cli/output/output.h"
#include "cli/service/service.h"
#include "keys/files/bech32.h"

namespace isokex::cli {
namespace {

constexpr std::string_view kIdentityPrefix = "age-plugin-isokex-";
constexpr int kIdentityVersion = 1;

struct StoredFlag {
  std::string_view name;
  bool names_file = false;
};

constexpr StoredFlag kStoredFlags[] = {
    {"server"},          {"tls"},
    {"tls-ca", true},    {"tls-cert", true},
    {"tls-key", true},   {"tls-server-name"},
    {"allow-plaintext"}, {"timeout-seconds"},
    {"keyring", true},   {"caller"},
    {"former-caller"},   {"token-file", true}};

// age runs its plugins in another folder, so every path becomes absolute. Links
// stay links, since a rotation may point them elsewhere.
absl::StatusOr<std::string> ValueToStore(const StoredFlag& flag,
                                         const std::string& value) {
  std::error_code error;
  if (flag.name == "server" && value.starts_with("unix:") &&
      !value.starts_with("unix:/")) {
    const std::string_view socket = absl::StripPrefix(value, "unix:");
    return "unix:" + std::filesystem::absolute(socket, error).string();
  }
  if (!flag.names_file) return value;
  if (value == "-" || value.starts_with("/dev/fd/") || value == "/dev/stdin" ||
      !std::filesystem::is_regular_file(value, error)) {
    return BadInput("--", flag.name,
                    " must name a regular file, which the identity can point "
                    "to");
  }
  return std::filesystem::absolute(value, error).string();
}

}  // namespace

absl::StatusOr<SecretBytes> WriteAgeIdentity(ByteView sealed_key,
                                             const Arguments& arguments) {
  // Nobody expects a key's file to run a program that it names.
  if (arguments.Has("keyring-command")) {
    return BadInput(
        "an identity starts no program; give --server, of an isokexd with "
        "--keyring_command");
  }
  for (const char* flag : {"traceparent", "request-id"}) {
    if (arguments.Has(flag))
      return BadInput("--", flag, " names one call, so no identity holds it");
  }
  if (!arguments.Has("server") && !arguments.Has("keyring")) {
    return BadInput(
        "a sealed key's identity must say who opens the key; give --server or "
        "--keyring");
  }
  Json flags = Json::object();
  for (const StoredFlag& flag : kStoredFlags) {
    if (!arguments.Has(flag.name)) continue;
    ABSL_ASSIGN_OR_RETURN(const std::string value,
                          ValueToStore(flag, arguments.Get(flag.name)));
    flags[flag.name] = value;
  }
  ABSL_RETURN_IF_ERROR(OpenService(arguments).status());

  std::string payload;
  try {
    payload = Json({{"version", kIdentityVersion},
                    {"sealed_key", absl::Base64Escape(AsString(sealed_key))},
                    {"flags", flags}})
                  .dump();
  } catch (const Json::type_error&) {
    return BadInput("an identity can hold only names and paths in UTF-8");
  }
  const std::string text = absl::StrCat(
      "# A sealed X-Wing key, for age-plugin-isokex: ",
      flags.dump(-1, ' ', true), "\n",
      absl::AsciiStrToUpper(
          AsString(Bech32Encode(kIdentityPrefix, AsBytes(payload)))),
      "\n");
  return SecretBytes(text.begin(), text.end());
}

absl::StatusOr<AgeIdentity> ReadAgeIdentity(std::string_view line) {
  ABSL_ASSIGN_OR_RETURN(const SecretBytes payload,
                        Bech32Decode(kIdentityPrefix, line));
  const auto unreadable = [] {
    return BadInput(
        "this version of isokex cannot read the identity; make it again with "
        "'isokex convert KEY --format age'");
  };
  AgeIdentity identity;
  CommandLine given;
  try {
    const Json stored = Json::parse(AsString(payload));
    if (stored.at("version") != kIdentityVersion ||
        !absl::Base64Unescape(stored.at("sealed_key").get<std::string>(),
                              &identity.sealed_key)) {
      return unreadable();
    }
    for (const auto& [name, value] : stored.at("flags").items()) {
      const auto* flag =
          std::ranges::find(kStoredFlags, name, &StoredFlag::name);
      if (flag == std::end(kStoredFlags)) return unreadable();
      given.values[flag->name] = value.get<std::string>();
    }
  } catch (const Json::exception&) {
    return unreadable();
  }
  ABSL_ASSIGN_OR_RETURN(identity.arguments,
                        Arguments::Create(std::move(given), {}));
  return identity;
}

}  // namespace isokex::cli
