// The commands that make one call of an RPC, such as isokex encapsulate. The
// table of fields (service/handler/fields.cc) says how each field of the
// request is taken from the arguments, and where each field of the response
// goes.

#include <unistd.h>

#include <span>
#include <string>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/strings/escaping.h"
#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/keys.h"
#include "cli/output.h"
#include "cli/service.h"
#include "google/protobuf/text_format.h"
#include "service/base/errors.h"
#include "service/base/spelling.h"
#include "service/handler/field_access.h"
#include "service/handler/methods.h"

namespace isokex::cli {
namespace {

using field_access::Set;
using google::protobuf::DownCastMessage;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

enum class Format { kDefault, kHex, kBase64, kRaw };

// The number of the enum's value that the flag names; 0 if it was not given.
absl::StatusOr<int> ChosenValue(const google::protobuf::EnumDescriptor& type,
                                std::string_view flag,
                                const Arguments& arguments) {
  // Each value's name begins with the enum's. The first is UNSPECIFIED.
  std::vector<std::string> names;
  for (int i = 1; i < type.value_count(); ++i) {
    names.push_back(
        Simplified(type.value(i)->name()).substr(type.name().size()));
  }
  ABSL_ASSIGN_OR_RETURN(const int index,
                        arguments.Choice(flag, {names.begin(), names.end()}));
  return type.value(index)->number();
}

class RequestFiller {
 public:
  RequestFiller(const Party& party, const Arguments& arguments)
      : party_(party), arguments_(arguments) {}

  absl::Status Fill(Message& message, std::span<const BoundField> fields) {
    for (const BoundField& field : fields) {
      ABSL_RETURN_IF_ERROR(FillField(message, field));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status FillField(Message& message, const BoundField& bound) {
    using enum CommandInput::Source;
    const FieldDescriptor* field = bound.descriptor;
    const std::string_view flag = bound.spec->input.flag;
    switch (bound.spec->input.source) {
      case kNone:
        return FillNested(message, bound);
      case kSuite:
        Set(message, field, party_.suite->suite);
        break;
      case kRole:
        Set(message, field, party_.sizes->role);
        break;
      case kSwitch:
        Set(message, field, arguments_.Has(flag));
        break;
      case kNumber: {
        ABSL_ASSIGN_OR_RETURN(const uint32_t number,
                              arguments_.Number(flag, 0));
        Set(message, field, number);
        break;
      }
      case kChoice: {
        ABSL_ASSIGN_OR_RETURN(const int number, ChosenValue(*field->enum_type(),
                                                            flag, arguments_));
        message.GetReflection()->SetEnumValue(&message, field, number);
        break;
      }
      case kHex: {
        std::string bytes;
        if (!absl::HexStringToBytes(arguments_.Get(flag), &bytes)) {
          return BadInput("--", flag, " takes hex");
        }
        Set(message, field, AsBytes(bytes));
        break;
      }
      case kText:
        Set(message, field, AsBytes(arguments_.Get(flag)));
        break;
      case kPrivateKeyFile:
        return FillPrivateKey(message, field);
      case kPublicKeyOperand:
        return FillFromOperand(message, field, party_.PublicKey());
      case kPeerKeyOperand:
        return FillFromOperand(message, field, party_.Peer().PublicKey());
      case kMessageOperand:
      case kCiphertextOperand:
        return FillFromOperand(message, field, party_.Ciphertext());
    }
    return absl::OkStatus();
  }

  // A nested message stays unset unless a flag gives one of its fields.
  absl::Status FillNested(Message& message, const BoundField& bound) {
    for (const BoundField& nested : bound.nested) {
      if (!arguments_.Has(nested.spec->input.flag)) continue;
      return Fill(
          *message.GetReflection()->MutableMessage(&message, bound.descriptor),
          bound.nested);
    }
    return absl::OkStatus();
  }

  absl::Status FillPrivateKey(Message& message, const FieldDescriptor* field) {
    ABSL_ASSIGN_OR_RETURN(auto bytes, ReadPrivateKey(arguments_, party_));
    auto& key = DownCastMessage<v1::PrivateKey>(
        *message.GetReflection()->MutableMessage(&message, field));
    *(party_.LooksSealed(bytes) ? key.mutable_sealed() : key.mutable_raw()) =
        AsString(bytes);
    return absl::OkStatus();
  }

  absl::Status FillFromOperand(Message& message, const FieldDescriptor* field,
                               const ExpectedKey& expected) {
    const auto bytes =
        ReadKey(arguments_.operands()[next_operand_++], expected);
    ABSL_RETURN_IF_ERROR(About(field->name(), bytes.status()));
    Set(message, field, *bytes);
    return absl::OkStatus();
  }

  const Party& party_;
  const Arguments& arguments_;
  size_t next_operand_ = 0;
};

// A field of a response as the command writes it. The format applies to bytes.
std::string Spell(const Message& response, const FieldDescriptor* field,
                  Format format) {
  std::string_view bytes;
  if (field->type() == FieldDescriptor::TYPE_BYTES) {
    bytes = AsString(field_access::BytesIn(response, field));
  } else if (field->message_type() == v1::PrivateKey::descriptor()) {
    const auto& key = DownCastMessage<v1::PrivateKey>(
        response.GetReflection()->GetMessage(response, field));
    bytes = key.has_sealed() ? key.sealed() : key.raw();
  } else {
    std::string text;
    google::protobuf::TextFormat::PrintFieldValueToString(response, field, -1,
                                                          &text);
    return text;
  }
  if (format == Format::kRaw) return std::string(bytes);
  return format == Format::kBase64 ? absl::Base64Escape(bytes)
                                   : Hex(AsBytes(bytes));
}

// Writes every file or none, and returns the fields that are left to print.
absl::StatusOr<Json> WriteFiles(const Method& method, const Message& response,
                                Format format, const Arguments& arguments) {
  Json printed = Json::object();
  std::vector<std::string> created;
  for (const BoundField& field : method.response.fields) {
    const std::string_view flag = field.spec->output.flag;
    if (!arguments.Has(flag)) {
      printed[field.spec->path] =
          Spell(response, field.descriptor,
                format == Format::kRaw ? Format::kHex : format);
      continue;
    }
    const std::string path = arguments.Get(flag);
    const absl::Status written =
        CreateFile(path,
                   AsBytes(Spell(response, field.descriptor, format) +
                           (format == Format::kRaw ? "" : "\n")),
                   field.spec->secret ? kSecretMode : kPublicMode);
    if (!written.ok()) {
      for (const std::string& earlier : created) unlink(earlier.c_str());
      return About(absl::StrCat("--", flag), written);
    }
    created.push_back(path);
  }
  return printed;
}

// Runs before the call, so that a missing flag wastes no work.
absl::Status CheckOutputFlags(const Method& method, Format format,
                              const Arguments& arguments) {
  for (const BoundField& field : method.response.fields) {
    const CommandOutput& output = field.spec->output;
    if (output.flag.empty()) continue;
    if (output.required || format == Format::kRaw) {
      ABSL_RETURN_IF_ERROR(arguments.Require(output.flag).status());
    }
    if (arguments.Get(output.flag) == "-") {
      return BadInput("--", output.flag, " takes a file's name, not '-'");
    }
  }
  return absl::OkStatus();
}

}  // namespace

Outcome Call(std::string_view rpc, const Arguments& arguments) {
  const Method& method = *FindMethod(rpc);
  ABSL_ASSIGN_OR_RETURN(auto party, ChosenParty(arguments));
  ABSL_ASSIGN_OR_RETURN(auto choice,
                        arguments.Choice("format", {"hex", "base64", "raw"}));
  const auto format = static_cast<Format>(choice);
  ABSL_RETURN_IF_ERROR(CheckOutputFlags(method, format, arguments));

  v1::Operation operation;
  ABSL_RETURN_IF_ERROR(
      RequestFiller(party, arguments)
          .Fill(MutableRequest(method, operation), method.request.fields));
  ABSL_ASSIGN_OR_RETURN(auto service, OpenService(arguments));
  ABSL_ASSIGN_OR_RETURN(auto result, service->Run(operation));
  ABSL_ASSIGN_OR_RETURN(
      auto printed, WriteFiles(method, ResponseOf(result), format, arguments));
  WarnIfWeak(*party.suite);
  (arguments.Has("json") ? PrintJson : PrintFields)(printed);
  return Exit::kOk;
}

}  // namespace isokex::cli
