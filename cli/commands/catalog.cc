#include "cli/commands/catalog.h"

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "cli/batch/batch.h"
#include "cli/commands/commands.h"
#include "cli/flags/field_flags.h"
#include "cli/keys/request_filler.h"
#include "proto/mapping/methods.h"

namespace isokex::cli {
namespace {

struct Command {
  std::string name;
  std::string_view rpc;  // If it has an RPC, that is its second name.
  std::string_view summary;
  // This is null for a plain Call of the RPC, whose fields then give the rest.
  Outcome (*run)(const Arguments&) = nullptr;
  std::string operands;  // The help shows this.
  size_t min_operands = 0;
  size_t max_operands = 0;
  std::string flag_names;  // Spaces part the names.
};

// clang-format off
// These flags belong to no field of the contract.
constexpr Flag kOtherFlags[] = {
    {kPublicKeyFlag, "FILE", "The file of the recipient's public key."},
    {"info-hex", "HEX", "Bytes in place of --info."},
    {"aad-hex", "HEX", "Bytes in place of --aad."},
    {"new-info-hex", "HEX", "Bytes in place of --new-info."},
    {"new-aad-hex", "HEX", "Bytes in place of --new-aad."},
    {"kind", "public-key|private-key|ciphertext|message", "What a file of bare bytes holds. Only validate takes the last two."},
    {"lines", "FILE", "Read an Operation in JSON from each line of this file, and write a Result on each line of --out."},
    {"resume", "", "With --lines: finish the job that --out was started for."},
    {"out", "FILE", "A new file for the results. Without it, they are printed."},
    {"format", "pem|der|age|hex|base64|raw", "The form of what is written. By default, key files are PEM, a message is raw, and all else is hex."},
    {"keyring", "FILE", "Seal and open private keys with this keyring, without a server."},
    {"keyring-command", "COMMAND", "In place of --keyring: run this program, without a shell, and read the keyring from its output."},
    {"caller", "NAME", "With a keyring: the caller whose sealed keys these are."},
    {"former-caller", "NAME", "With a keyring: also open this caller's keys."},
    {"server", "HOST:PORT", "Call this server, or the one at unix:PATH. Without it, isokex computes by itself."},
    {"tls", "", "Use TLS with the system's authorities."},
    {"tls-ca", "FILE", "Use TLS with these authorities."},
    {"tls-cert", "FILE", "The client's certificate."},
    {"tls-key", "FILE", "The key of --tls-cert."},
    {"tls-server-name", "NAME", "The name to expect in the server's certificate."},
    {"allow-plaintext", "", "Send keys and secrets to another machine without TLS."},
    {"token-file", "FILE", "Send the bearer token in this file, which is read again for each call."},
    {"traceparent", "VALUE", "Send this W3C trace context with each call."},
    {"request-id", "ID", "Send this as x-request-id, which the server's logs repeat."},
    {"timeout-seconds", "N", "How long a call may take, with its retries; 30 by default. health retries only with this flag."},
    {"json", "", "Print results and errors as JSON."},
};

#define ISOKEX_KEYRING " keyring keyring-command caller former-caller"
#define ISOKEX_SERVER " server tls tls-ca tls-cert tls-key tls-server-name allow-plaintext token-file traceparent request-id timeout-seconds"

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
    {"reencrypt", "Reencrypt", "Move a message, or a SIKE ciphertext's secret, to another key."},
    {"validate", "ValidatePublicKey", "Check keys or ciphertexts, and find duplicates.",
     Validate, "FILE_OR_FOLDER...", 1, SIZE_MAX, "suite role kind" ISOKEX_KEYRING ISOKEX_SERVER},
    {"compress", "CompressPublicKey", "Compress a key-exchange public key."},
    {"decompress", "DecompressPublicKey", "Expand a compressed public key."},
    {"seal", "SealPrivateKey", "Seal a private key, or move it to the current sealing key."},
    {"batch", "Batch", "Run a BatchRequest in JSON, or any number of lines.",
     Batch, "[FILE]", 0, 1, "lines resume suite role private-key out" ISOKEX_KEYRING ISOKEX_SERVER},
    {"convert", "", "Write a key in another format (PEM by default).",
     Convert, "FILE", 1, 1, "suite role kind format out" ISOKEX_KEYRING ISOKEX_SERVER},
    {"inspect", "", "Say what a file could be, and show a public key's curve.",
     Inspect, "FILE", 1, 1, "suite" ISOKEX_KEYRING},
    {"trace", "", "Print a private key's walk from the start or from a peer's curve, which reveals the key.",
     Trace, "[PEER_KEY_FILE]", 0, 1, "suite role private-key"},
    {"kat", "", "Check a NIST known-answer file.",
     Kat, "FILE.rsp", 1, 1, "suite"},
    {"keyring", "", "Edit or list sealing keys, and revoke private keys.",
     EditKeyring, "add|promote|retire|revoke|restore|list FILE [ID|FINGERPRINT]", 2, 3},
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

std::vector<Flag> FlagsOf(const Command& command) {
  const std::vector<std::string_view> names =
      absl::StrSplit(command.flag_names, ' ', absl::SkipEmpty());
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
  if (command.run == Trace) {
    std::ranges::find(flags, "private-key", &Flag::name)->help =
        "The file of the private key, which must be raw.";
  }
  return flags;
}

Program ProgramOf(std::span<const Command> commands) {
  Program program = {
      .syntax = {.name = "isokex",
                 .summary = "Exchanges keys, by itself or on a server.",
                 .operands = "COMMAND [FLAG]... [FILE]..."},
      .notes =
          "SIDH and SIKE are broken: use x-wing to protect anything.\n\n"
          "'isokex COMMAND --help' lists a command's flags. A FILE to "
          "read may be '-' for standard input. The exit code is 0 for "
          "success, 1 for an invalid key or a refusal, 2 for a usage "
          "error, and 3 if the server gave no answer."};
  for (const Command& command : commands) {
    program.commands.push_back({command.name, command.rpc, command.summary,
                                FlagsOf(command), command.operands,
                                command.min_operands, command.max_operands});
  }
  return program;
}

}  // namespace

Outcome RunCommand(std::span<const std::string_view> words) {
  const std::vector<Command> commands = ListCommands();
  const Program program = ProgramOf(commands);
  if (words.empty()) {
    const std::string_view help = "--help";
    std::cerr << ParseCommandLine(program, {&help, 1})->text;
    return Exit::kUsage;
  }
  ABSL_ASSIGN_OR_RETURN(CommandLine line, ParseCommandLine(program, words));
  if (!line.text.empty()) {
    std::cout << line.text;
    return Exit::kOk;
  }
  const size_t chosen = line.command;
  ABSL_ASSIGN_OR_RETURN(
      const Arguments arguments,
      Arguments::Create(std::move(line), program.commands[chosen].flags));
  const Command& command = commands[chosen];
  return command.run != nullptr ? command.run(arguments)
                                : Call(command.rpc, arguments);
}

}  // namespace isokex::cli
