// The commands that make one call of an RPC, such as isokex encapsulate. The
// table of fields (cli/flags/field_flags.cc) says where each field of the
// response goes.

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/str_split.h"
#include "base/errors.h"
#include "base/files/write_file.h"
#include "cli/commands/commands.h"
#include "cli/flags/field_flags.h"
#include "cli/keys/request_filler.h"
#include "cli/output/output.h"
#include "cli/service/service.h"
#include "proto/mapping/field_access.h"
#include "proto/mapping/methods.h"
#include "proto/mapping/wire.h"

namespace isokex::cli {
namespace {

using google::protobuf::DownCastMessage;
using google::protobuf::Message;

bool IsKey(const BoundField& field) {
  return field.spec->path.ends_with("_key");
}

// Returns the format of a field in a file, or else on standard output. Without
// --format, key files are PEM, a decrypted message leaves as it came in, and
// the rest is hex.
KeyFormat FormatOf(const BoundField& field, std::optional<KeyFormat> chosen,
                   bool in_file) {
  if (chosen)
    return IsKey(field) || !IsContainer(*chosen) ? *chosen : KeyFormat::kHex;
  if (field.spec->path == "plaintext") return KeyFormat::kRaw;
  return IsKey(field) && in_file ? KeyFormat::kPem : KeyFormat::kHex;
}

// Every key in a response belongs to the party for whom the operation ran.
absl::StatusOr<SecretBytes> Spell(const Message& response,
                                  const BoundField& field, const Party& party,
                                  KeyFormat format) {
  NamedKey key = {party.suite->suite, KeyHalf::kPublic, {}, party.role()};
  ByteView bytes;
  if (field.spec->path == "private_key") {
    const auto& given = DownCastMessage<v1::PrivateKey>(
        response.GetReflection()->GetMessage(response, field.descriptor));
    bytes = AsBytes(given.has_sealed() ? given.sealed() : given.raw());
    key.half = KeyHalf::kPrivate;
    key.is_sealed = given.has_sealed();
  } else {
    bytes = field_access::BytesIn(response, field.descriptor);
  }
  if (!IsKey(field)) return FormatBytes(bytes, format);
  key.bytes.assign(bytes.begin(), bytes.end());
  return FormatKey(key, format);
}

// Its sender may have put commands for a terminal in it.
void PrintMessage(std::string_view message) {
  if (isatty(STDOUT_FILENO) == 0) {
    std::cout << message;
    return;
  }
  if (message.ends_with('\n')) message.remove_suffix(1);
  for (const std::string_view line : absl::StrSplit(message, '\n'))
    std::cout << Printable(line) << '\n';
}

// Writes every file and prints the rest, or leaves no file behind.
absl::Status Deliver(const Method& method, const Message& response,
                     const Party& party, std::optional<KeyFormat> chosen,
                     const Arguments& arguments) {
  // A closed pipe must not end the process before it can clean up.
  std::signal(SIGPIPE, SIG_IGN);
  std::vector<std::string> created;
  absl::Cleanup undo = [&] {
    for (const std::string& path : created) unlink(path.c_str());
  };
  std::vector<const BoundField*> printed;
  for (const BoundField& field : method.response.fields) {
    const std::string_view flag = FlagsOfField(field.spec->path).output.flag;
    if (!arguments.Has(flag)) {
      printed.push_back(&field);
      continue;
    }
    ABSL_ASSIGN_OR_RETURN(const SecretBytes content,
                          Spell(response, field, party,
                                FormatOf(field, chosen, /*in_file=*/true)));
    ABSL_RETURN_IF_ERROR(
        About(absl::StrCat("--", flag),
              CreateFile(arguments.Get(flag), content,
                         field.spec->secret ? kSecretMode : kPublicMode)));
    created.push_back(arguments.Get(flag));
  }

  Json json = Json::object();
  for (const BoundField* field : printed) {
    KeyFormat format = FormatOf(*field, chosen, /*in_file=*/false);
    if (arguments.Has("json") && IsBinary(format)) format = KeyFormat::kHex;
    ABSL_ASSIGN_OR_RETURN(const SecretBytes text,
                          Spell(response, *field, party, format));
    if (arguments.Has("json")) {
      json[field->spec->path] = PrintedForm(text);
    } else if (format == KeyFormat::kRaw) {
      PrintMessage(AsString(text));
    } else if (format == KeyFormat::kPem) {
      std::cout << AsString(text);
    } else {
      std::cout << field->spec->path << ": " << AsString(text);
    }
  }
  if (arguments.Has("json")) PrintJson(json);
  if (!std::cout.flush()) return BadInput("cannot write to standard output");
  std::move(undo).Cancel();
  return absl::OkStatus();
}

// Runs before the call, so that a missing flag wastes no work.
absl::Status CheckOutputFlags(const Method& method, const SuiteInfo& suite,
                              std::optional<KeyFormat> chosen,
                              const Arguments& arguments) {
  if (chosen && IsContainer(*chosen)) {
    if (std::ranges::none_of(method.response.fields, IsKey))
      return BadInput(
          "pem, der and age hold keys, and this command writes none");
    const bool seals = method.spec->operation == Operation::kSealPrivateKey ||
                       arguments.Has("seal");
    ABSL_RETURN_IF_ERROR(CheckHasForm(suite, seals, *chosen));
  }
  for (const BoundField& field : method.response.fields) {
    const CommandOutput& output = FlagsOfField(field.spec->path).output;
    const bool is_binary = field.spec->path != "plaintext" &&
                           IsBinary(FormatOf(field, chosen, /*in_file=*/false));
    if (output.required || is_binary)
      ABSL_RETURN_IF_ERROR(arguments.Require(output.flag).status());
    if (arguments.Get(output.flag) == "-")
      return BadInput("--", output.flag, " takes a file's name, not '-'");
  }
  return absl::OkStatus();
}

// Tink starts a message with a version, 0 or 1, and four bytes of a key's id.
// So do some messages of ours by chance, and only decrypting the rest can tell.
bool OpensWithoutTinksPrefix(Service& service, v1::Operation& failed) {
  constexpr size_t kPrefixBytes = 5;
  std::string& message = *failed.mutable_decrypt()->mutable_ciphertext();
  if (message.size() < kPrefixBytes || AsBytes(message).front() > 1)
    return false;
  message.erase(0, kPrefixBytes);
  absl::StatusOr<v1::Result> result = service.Run(failed);
  if (!result.ok()) return false;
  std::string& plaintext = *result->mutable_decrypt()->mutable_plaintext();
  Wipe(plaintext.data(), plaintext.size());
  return true;
}

absl::StatusOr<v1::Result> RunAndExplain(Service& service,
                                         v1::Operation& operation) {
  absl::StatusOr<v1::Result> result = service.Run(operation);
  if (operation.has_decrypt() &&
      ReasonOf(result.status()) == Reason::kDecryptionFailed &&
      OpensWithoutTinksPrefix(service, operation)) {
    return Refusal(Reason::kDecryptionFailed,
                   "found a message for this key behind Tink's prefix of 5 "
                   "bytes; 'tail -c +6 FILE' takes the prefix off raw bytes, "
                   "and can be piped to '-'");
  }
  return result;
}

}  // namespace

Outcome Call(std::string_view rpc, const Arguments& arguments) {
  const Method& method = *FindMethod(rpc);
  ABSL_ASSIGN_OR_RETURN(const auto format, ChosenFormat(arguments));
  // They are kept as Batches of one, which is what can be wiped.
  v1::BatchRequest request;
  v1::BatchResponse reply;
  const absl::Cleanup wipe = [&] {
    WipeSecrets(request);
    WipeSecrets(reply);
  };
  v1::Operation& operation = *request.add_operations();
  ABSL_ASSIGN_OR_RETURN(const Party party,
                        FillRequest(method, arguments, operation));
  ABSL_RETURN_IF_ERROR(
      CheckOutputFlags(method, *party.suite, format, arguments));
  ABSL_ASSIGN_OR_RETURN(auto service, OpenService(arguments));
  ABSL_ASSIGN_OR_RETURN(*reply.add_results(),
                        RunAndExplain(*service, operation));
  WarnIfWeak(*party.suite);
  const SuiteInfo* const new_suite =
      FindSuite(ReadRequest(operation).new_suite);
  if (new_suite != nullptr && new_suite != party.suite) WarnIfWeak(*new_suite);
  ABSL_RETURN_IF_ERROR(
      Deliver(method, ResponseOf(reply.results(0)), party, format, arguments));
  return Exit::kOk;
}

}  // namespace isokex::cli
