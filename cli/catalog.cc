#include "cli/catalog.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "service/base/spelling.h"

namespace isokex::cli {
namespace {

// clang-format off
constexpr Flag kFlags[] = {
    {"suite", "NAME", "Such as x-wing or sidh-p434; see 'isokex suites'."},
    {"role", "alice|bob", "Whose key it is, or who computes. Not for a KEM."},
    {"encoding", "plain|compressed", "Of the new public key; by default the suite's own."},
    {"private-key", "FILE", "Holds the private key, raw or sealed."},
    {"seal", "", "Have the private key sealed."},
    {"ttl-seconds", "N", "How long the sealed key stays usable."},
    {"skip-validation", "", "Only for a key that was validated before."},
    {"derive-length", "N", "Bytes of HKDF-SHA256 in place of the raw secret (32)."},
    {"derive-salt", "HEX", "HKDF's salt."},
    {"derive-info", "TEXT", "HKDF's info."},
    {"private-key-out", "FILE", "A new file for the private key. Required."},
    {"public-key-out", "FILE", "A new file for the public key, which is else printed."},
    {"ciphertext-out", "FILE", "A new file for the ciphertext, which is else printed."},
    {"secret-out", "FILE", "A new file for the secret, which is else printed."},
    {"out", "FILE", "A new file for the results, which are else printed."},
    {"format", "hex|base64|raw", "Of what is written (hex)."},
    {"keyring", "FILE", "Seals and opens private keys without a server."},
    {"server", "HOST:PORT", "Call this server; by default isokex computes by itself."},
    {"tls", "", "Use TLS with the system's authorities."},
    {"tls-ca", "FILE", "Use TLS with these authorities."},
    {"tls-cert", "FILE", "The client's certificate."},
    {"tls-key", "FILE", "Its key."},
    {"tls-server-name", "NAME", "The name to expect in the server's certificate."},
    {"allow-plaintext", "", "Call another machine without TLS."},
    {"timeout-seconds", "N", "The deadline of each call (30)."},
    {"json", "", "Print JSON, errors too."},
};

#define ISOKEX_DERIVE " derive-length derive-salt derive-info secret-out"
#define ISOKEX_SERVER " server tls tls-ca tls-cert tls-key tls-server-name allow-plaintext timeout-seconds"

constexpr Command kCommands[] = {
    {"demo", "", "Run a whole exchange, with sizes and times (x-wing by default).", "", 0, 0,
     "suite seal keyring" ISOKEX_SERVER, Demo},
    {"suites", "ListSuites", "List the suites, their security and their sizes in bytes.", "", 0, 0,
     ISOKEX_SERVER, Suites},
    {"generate", "GenerateKeyPair", "Make a key pair.", "", 0, 0,
     "suite role encoding seal ttl-seconds private-key-out public-key-out format keyring" ISOKEX_SERVER},
    {"public-key", "DerivePublicKey", "Recompute the public key of a private key.", "", 0, 0,
     "suite role encoding private-key public-key-out format keyring" ISOKEX_SERVER},
    {"shared-secret", "ComputeSharedSecret", "Combine a private key with the peer's public key.", "PEER_KEY_FILE", 1, 1,
     "suite role private-key skip-validation" ISOKEX_DERIVE " format keyring" ISOKEX_SERVER},
    {"accept", "AcceptExchange", "Answer a peer's public key with a key that is used once.", "PEER_KEY_FILE", 1, 1,
     "suite role encoding skip-validation public-key-out" ISOKEX_DERIVE " format" ISOKEX_SERVER},
    {"encapsulate", "Encapsulate", "Make a secret and its ciphertext for a public key.", "PUBLIC_KEY_FILE", 1, 1,
     "suite skip-validation ciphertext-out" ISOKEX_DERIVE " format" ISOKEX_SERVER},
    {"decapsulate", "Decapsulate", "Recover the secret of a ciphertext.", "CIPHERTEXT_FILE", 1, 1,
     "suite private-key" ISOKEX_DERIVE " format keyring" ISOKEX_SERVER},
    {"validate", "ValidatePublicKey", "Check public keys, and find duplicates.", "FILE_OR_FOLDER...", 1, SIZE_MAX,
     "suite role" ISOKEX_SERVER, Validate},
    {"compress", "CompressPublicKey", "Compress a key-exchange public key.", "PUBLIC_KEY_FILE", 1, 1,
     "suite role public-key-out format" ISOKEX_SERVER},
    {"decompress", "DecompressPublicKey", "Expand a compressed public key.", "PUBLIC_KEY_FILE", 1, 1,
     "suite role public-key-out format" ISOKEX_SERVER},
    {"seal", "SealPrivateKey", "Seal a private key, or move it to the current sealing key.", "", 0, 0,
     "suite role private-key ttl-seconds private-key-out format keyring" ISOKEX_SERVER},
    {"batch", "Batch", "Run a BatchRequest written in JSON.", "FILE", 1, 1,
     "out keyring" ISOKEX_SERVER, Batch},
    {"inspect", "", "Say what a file could be, and show a public key's curve.", "FILE", 1, 1,
     "suite", Inspect},
    {"trace", "", "Print each curve of a private key's walk.", "", 0, 0,
     "suite role private-key", Trace},
    {"kat", "", "Check a NIST known-answer file.", "FILE.rsp", 1, 1,
     "suite", Kat},
    {"keyring", "", "Add, promote, retire or list sealing keys.", "add|promote|retire|list FILE [ID]", 2, 3,
     "", EditKeyring},
    {"health", "", "Ask a server whether it is serving, or test this machine.", "", 0, 0,
     ISOKEX_SERVER, Health},
};
// clang-format on

}  // namespace

std::vector<Flag> Command::Flags() const {
  const std::vector<std::string_view> names = absl::StrSplit(flag_names, ' ');
  std::vector<Flag> flags;
  for (const Flag& flag : kFlags) {
    if (flag.name == "json" || std::ranges::count(names, flag.name) > 0) {
      flags.push_back(flag);
    }
  }
  return flags;
}

std::string Command::Help() const {
  std::string help = absl::StrFormat("Usage: isokex %s [FLAG]... %s\n%s\n\n",
                                     name, operands, summary);
  for (const Flag& flag : Flags()) {
    absl::StrAppendFormat(&help, "  --%-26s %s\n",
                          absl::StrCat(flag.name, " ", flag.value), flag.help);
  }
  return help;
}

const Command* FindCommand(std::string_view name) {
  for (const Command& command : kCommands) {
    if (Simplified(name) == Simplified(command.name) ||
        (!command.rpc.empty() && Simplified(name) == Simplified(command.rpc))) {
      return &command;
    }
  }
  return nullptr;
}

std::string Overview() {
  std::string help =
      "Usage: isokex COMMAND [FLAG]... [FILE]...\n"
      "Key exchange, here or on a server. SIDH and SIKE are broken: use "
      "x-wing\n"
      "to protect anything.\n\n";
  for (const Command& command : kCommands) {
    absl::StrAppendFormat(&help, "  %-14s %s\n", command.name, command.summary);
  }
  return help +
         "\n'isokex COMMAND --help' lists its flags. A FILE to read may be "
         "'-'.\n"
         "Exits 0 if done, 1 if invalid or refused, 2 for a usage error, and "
         "3\n"
         "if the server gave no answer.\n";
}

}  // namespace isokex::cli
