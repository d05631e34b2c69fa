// The commands that make one call of an RPC, such as isokex encapsulate. The
// table of fields (cli/flags/field_flags.cc) says where each field of the
// response goes.

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>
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
#include "cli/keys/formats.h"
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

// Unless a format is asked for, a decrypted message leaves as it came in.
bool StaysAsItIs(const BoundField& field, KeyFormat format) {
  return field.spec->path == "plaintext" &&
         (format == KeyFormat::kDefault || format == KeyFormat::kRaw);
}

absl::StatusOr<SecretBytes> Spell(const Message& response,
                                  const BoundField& field, Suite suite,
                                  KeyFormat format) {
  const bool is_private = field.spec->path == "private_key";
  ByteView bytes;
  if (is_private) {
    const auto& key = DownCastMessage<v1::PrivateKey>(
        response.GetReflection()->GetMessage(response, field.descriptor));
    bytes = AsBytes(key.has_sealed() ? key.sealed() : key.raw());
  } else {
    bytes = field_access::BytesIn(response, field.descriptor);
  }
  if (!IsKey(field)) return FormatBytes(bytes, format);
  return FormatKey({suite,
                    is_private ? KeyHalf::kPrivate : KeyHalf::kPublic,
                    {bytes.begin(), bytes.end()}},
                   format);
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
absl::Status Deliver(const Method& method, const Message& response, Suite suite,
                     KeyFormat format, const Arguments& arguments) {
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
    ABSL_ASSIGN_OR_RETURN(
        const SecretBytes content,
        Spell(response, field, suite,
              StaysAsItIs(field, format) ? KeyFormat::kRaw : format));
    ABSL_RETURN_IF_ERROR(
        About(absl::StrCat("--", flag),
              CreateFile(arguments.Get(flag), content,
                         field.spec->secret ? kSecretMode : kPublicMode)));
    created.push_back(arguments.Get(flag));
  }

  Json json = Json::object();
  for (const BoundField* field : printed) {
    ABSL_ASSIGN_OR_RETURN(const SecretBytes text,
                          Spell(response, *field, suite,
                                IsBinary(format) ? KeyFormat::kHex : format));
    if (arguments.Has("json")) {
      json[field->spec->path] = PrintedForm(text);
    } else if (StaysAsItIs(*field, format)) {
      PrintMessage(
          AsString(field_access::BytesIn(response, field->descriptor)));
    } else if (format == KeyFormat::kPem && IsKey(*field)) {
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
absl::Status CheckOutputFlags(const Method& method, KeyFormat format,
                              const Arguments& arguments) {
  if (IsContainer(format) &&
      std::ranges::none_of(method.response.fields, IsKey)) {
    return BadInput("PEM and DER hold keys, and this command writes none");
  }
  if (method.spec->operation == Operation::kSealPrivateKey ||
      arguments.Has("seal"))
    ABSL_RETURN_IF_ERROR(CheckSealedHasForm(format));
  for (const BoundField& field : method.response.fields) {
    const CommandOutput& output = FlagsOfField(field.spec->path).output;
    const bool is_binary =
        IsKey(field) ? IsBinary(format)
                     : format == KeyFormat::kRaw && !StaysAsItIs(field, format);
    if (output.required || is_binary)
      ABSL_RETURN_IF_ERROR(arguments.Require(output.flag).status());
    if (arguments.Get(output.flag) == "-")
      return BadInput("--", output.flag, " takes a file's name, not '-'");
  }
  return absl::OkStatus();
}

}  // namespace

Outcome Call(std::string_view rpc, const Arguments& arguments) {
  const Method& method = *FindMethod(rpc);
  ABSL_ASSIGN_OR_RETURN(const KeyFormat format, ChosenFormat(arguments));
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
  ABSL_RETURN_IF_ERROR(CheckHasForm(*party.suite, format));
  ABSL_RETURN_IF_ERROR(CheckOutputFlags(method, format, arguments));
  ABSL_ASSIGN_OR_RETURN(auto service, OpenService(arguments));
  ABSL_ASSIGN_OR_RETURN(*reply.add_results(), service->Run(operation));
  WarnIfWeak(*party.suite);
  ABSL_RETURN_IF_ERROR(Deliver(method, ResponseOf(reply.results(0)),
                               party.suite->suite, format, arguments));
  return Exit::kOk;
}

}  // namespace isokex::cli
