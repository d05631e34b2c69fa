#include "cli/commands/catalog.h"

#include <algorithm>
#include <cstdint>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/spelling.h"
#include "cli/batch/batch.h"
#include "cli/flags/field_flags.h"
#include "cli/keys/request_filler.h"
#include "proto/mapping/methods.h"

namespace isokex::cli {
namespace {

// clang-format off
// The flags that belong to no field of the contract.
constexpr Flag kOtherFlags[] = {
    {kPublicKeyFlag, "FILE", "Holds the recipient's public key."},
    {"info-hex", "HEX", "In place of --info."},
    {"aad-hex", "HEX", "In place of --aad."},
    {"kind", "KIND", "public-key or private-key; for validate also ciphertext or message."},
    {"lines", "FILE", "Holds an Operation in JSON on each line, and needs --out."},
    {"resume", "", "With --lines: go on after the results that --out holds."},
    {"out", "FILE", "A new file for the results, which are else printed."},
    {"format", "FORMAT", "Of what is written: hex, base64 or raw; for keys also pem or der."},
    {"keyring", "FILE", "Seals and opens private keys without a server."},
    {"caller", "NAME", "With --keyring: the caller whose sealed keys these are."},
    {"former-caller", "NAME", "With --keyring: also open this caller's keys."},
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

#define ISOKEX_KEYRING " keyring caller former-caller"
#define ISOKEX_SERVER " server tls tls-ca tls-cert tls-key tls-server-name allow-plaintext timeout-seconds"

// An RPC needs a row only for a shorter name, or for code of its own.
std::vector<Command> NamedCommands() {
  return {
    {"demo", "", "Run a whole exchange, with sizes and times (x-wing by default).",
     Demo, "", 0, 0, "suite seal" ISOKEX_KEYRING ISOKEX_SERVER},
    {"suites", "ListSuites", "List the suites, their security and their sizes in bytes.",
     Suites, "", 0, 0, ISOKEX_SERVER},
    {"generate", "GenerateKeyPair", "Make a key pair."},
    {"public-key", "DerivePublicKey", "Recompute the public key of a private key."},
    {"shared-secret", "ComputeSharedSecret", "Combine a private key with the peer's public key."},
    {"accept", "AcceptExchange", "Answer a peer's public key with a key that is used once."},
    {"encapsulate", "Encapsulate", "Make a secret and its ciphertext for a public key."},
    {"decapsulate", "Decapsulate", "Recover the secret of a ciphertext."},
    {"encrypt", "Encrypt", "Encrypt a message of up to 64 KiB to a public key."},
    {"decrypt", "Decrypt", "Recover an encrypted message."},
    {"validate", "ValidatePublicKey", "Check keys or ciphertexts, and find duplicates.",
     Validate, "FILE_OR_FOLDER...", 1, SIZE_MAX, "suite role kind" ISOKEX_KEYRING ISOKEX_SERVER},
    {"compress", "CompressPublicKey", "Compress a key-exchange public key."},
    {"decompress", "DecompressPublicKey", "Expand a compressed public key."},
    {"seal", "SealPrivateKey", "Seal a private key, or move it to the current sealing key."},
    {"batch", "Batch", "Run a BatchRequest in JSON, or any number of lines.",
     Batch, "[FILE]", 0, 1, "lines resume suite role private-key out" ISOKEX_KEYRING ISOKEX_SERVER},
    {"convert", "", "Write a key in another format, such as PEM.",
     Convert, "FILE", 1, 1, "suite role kind format out"},
    {"inspect", "", "Say what a file could be, and show a public key's curve.",
     Inspect, "FILE", 1, 1, "suite" ISOKEX_KEYRING},
    {"trace", "", "Print each curve of a private key's walk.",
     Trace, "", 0, 0, "suite role private-key"},
    {"kat", "", "Check a NIST known-answer file.",
     Kat, "FILE.rsp", 1, 1, "suite"},
    {"keyring", "", "Add, promote, retire or list sealing keys.",
     EditKeyring, "add|promote|retire|list FILE [ID]", 2, 3},
    {"health", "", "Ask a server whether it is serving, or test this machine.",
     Health, "", 0, 0, ISOKEX_SERVER},
  };
}
// clang-format on

void AddInputs(std::span<const BoundField> fields, Command& command) {
  for (const BoundField& field : fields) {
    const CommandInput& input = FlagsOfField(field.spec->path).input;
    if (!input.flag.empty()) {
      absl::StrAppend(&command.flag_names, " ", input.flag, " ", input.flag,
                      "-hex");
    } else if (input.source == CommandInput::Source::kPublicKeyOperand &&
               FindField(fields, "plaintext") != nullptr) {
      absl::StrAppend(&command.flag_names, " ", kPublicKeyFlag);
    } else if (!input.placeholder.empty()) {
      absl::StrAppend(&command.operands, command.operands.empty() ? "" : " ",
                      input.placeholder);
      command.max_operands = ++command.min_operands;
    }
    AddInputs(field.nested, command);
  }
}

void AddFlagsAndOperands(const Method& method, Command& command) {
  command.flag_names = "format" ISOKEX_SERVER;
  AddInputs(method.request.fields, command);
  for (const BoundField& field : method.response.fields) {
    absl::StrAppend(&command.flag_names, " ",
                    FlagsOfField(field.spec->path).output.flag);
  }
  if (method.spec->outputs.private_key || method.spec->inputs.private_key) {
    command.flag_names += ISOKEX_KEYRING;
  }
}

std::vector<Command> ListCommands() {
  std::vector<Command> commands = NamedCommands();
  for (const Method& method : AllMethods()) {
    if (std::ranges::count(commands, method.name, &Command::rpc) > 0) continue;
    // Its name in Operation, with dashes: "generate-key-pair".
    commands.push_back(
        {absl::StrReplaceAll(method.request.slot->name(), {{"_", "-"}}),
         method.name, method.summary});
  }
  for (Command& command : commands) {
    if (command.run == nullptr) {
      AddFlagsAndOperands(*FindMethod(command.rpc), command);
    }
  }
  return commands;
}

std::span<const Command> AllCommands() {
  static const auto* const commands = new std::vector(ListCommands());
  return *commands;
}

}  // namespace

std::vector<Flag> Command::Flags() const {
  const std::vector<std::string_view> names =
      absl::StrSplit(flag_names, ' ', absl::SkipEmpty());
  std::vector<Flag> flags;
  const auto add_if_named = [&](const Flag& flag) {
    if (flag.name == "json" || std::ranges::count(names, flag.name) > 0) {
      flags.push_back(flag);
    }
  };
  for (const FieldFlags& field : AllFieldFlags()) {
    add_if_named({field.input.flag, field.input.placeholder, field.input.help});
  }
  for (const FieldFlags& field : AllFieldFlags()) {
    add_if_named({field.output.flag, "FILE", field.output.help});
  }
  for (const Flag& flag : kOtherFlags) add_if_named(flag);
  if (run == Trace) {
    std::ranges::find(flags, "private-key", &Flag::name)->help =
        "Holds the private key, which must be raw.";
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
  for (const Command& command : AllCommands()) {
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
  for (const Command& command : AllCommands()) {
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
