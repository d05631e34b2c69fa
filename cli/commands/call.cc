#include <unistd.h>

#include <algorithm>

#include "absl/status/status_macros.h"
#include "absl/strings/escaping.h"
#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/keys.h"
#include "cli/output.h"
#include "cli/service.h"
#include "service/base/errors.h"
#include "service/handler/wire.h"

namespace isokex::cli {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

enum class Format { kDefault, kHex, kBase64, kRaw };

// A field of a response, and the flag that sends it to a file.
struct Product {
  std::string_view field;
  std::string_view flag;
  mode_t mode;
};
constexpr Product kProducts[] = {
    {"private_key", "private-key-out", kSecretMode},
    {"public_key", "public-key-out", kPublicMode},
    {"ciphertext", "ciphertext-out", kPublicMode},
    {"shared_secret", "secret-out", kSecretMode},
};

absl::StatusOr<v1::KeyDerivation> Derivation(const Arguments& arguments) {
  v1::KeyDerivation derivation;
  ABSL_ASSIGN_OR_RETURN(auto length, arguments.Number("derive-length", 0));
  derivation.set_length(length);
  derivation.set_info(arguments.Get("derive-info"));
  if (!absl::HexStringToBytes(arguments.Get("derive-salt"),
                              derivation.mutable_salt())) {
    return BadInput("--derive-salt takes hex");
  }
  return derivation;
}

// A field means the same in every request that has it, so it is filled by name.
absl::Status Fill(Message& request, const FieldDescriptor* field,
                  const Party& party, const Arguments& arguments) {
  const auto& set = *request.GetReflection();
  const std::string_view name = field->name();
  if (name == "suite") {
    set.SetEnumValue(&request, field, static_cast<int>(party.suite->suite));
  } else if (name == "role") {
    set.SetEnumValue(&request, field, static_cast<int>(party.sizes->role));
  } else if (name == "encoding") {
    ABSL_ASSIGN_OR_RETURN(
        auto encoding, arguments.Choice("encoding", {"plain", "compressed"}));
    set.SetEnumValue(&request, field, encoding);
  } else if (name == "seal") {
    set.SetBool(&request, field, arguments.Has("seal"));
  } else if (name == "skip_validation") {
    set.SetBool(&request, field, arguments.Has("skip-validation"));
  } else if (name == "ttl_seconds") {
    ABSL_ASSIGN_OR_RETURN(auto ttl, arguments.Number("ttl-seconds", 0));
    set.SetUInt32(&request, field, ttl);
  } else if (name == "derive") {
    if (arguments.Has("derive-length") || arguments.Has("derive-salt") ||
        arguments.Has("derive-info")) {
      ABSL_ASSIGN_OR_RETURN(auto derivation, Derivation(arguments));
      set.MutableMessage(&request, field)->CopyFrom(derivation);
    }
  } else if (name == "private_key") {
    ABSL_ASSIGN_OR_RETURN(auto bytes, ReadPrivateKey(arguments, party));
    auto& key =
        static_cast<v1::PrivateKey&>(*set.MutableMessage(&request, field));
    *(party.LooksSealed(bytes) ? key.mutable_sealed() : key.mutable_raw()) =
        AsString(bytes);
  } else if (name == "ciphertext" || name.ends_with("public_key")) {
    const Party owner = name == "peer_public_key" ? party.Peer() : party;
    const auto bytes =
        ReadKey(arguments.operands().front(),
                name == "ciphertext" ? owner.Ciphertext() : owner.PublicKey());
    ABSL_RETURN_IF_ERROR(About(name, bytes.status()));
    set.SetString(&request, field, std::string(AsString(*bytes)));
  }
  return absl::OkStatus();
}

std::string BytesOf(const Message& response, const FieldDescriptor* field) {
  const auto& get = *response.GetReflection();
  if (field->message_type() == nullptr) return get.GetString(response, field);
  const auto& key =
      static_cast<const v1::PrivateKey&>(get.GetMessage(response, field));
  return key.has_sealed() ? key.sealed() : key.raw();
}

std::string Spell(const std::string& bytes, Format format) {
  return format == Format::kBase64 ? absl::Base64Escape(bytes)
                                   : Hex(AsBytes(bytes));
}

// Writes every file or none, and returns the fields that are left to print.
absl::StatusOr<Json> Deliver(const Message& response, Format format,
                             const Arguments& arguments) {
  Json printed = Json::object();
  std::vector<std::string> created;
  for (const Product& product : kProducts) {
    const auto* field =
        response.GetDescriptor()->FindFieldByName(product.field);
    if (field == nullptr) continue;
    const std::string bytes = BytesOf(response, field);
    if (!arguments.Has(product.flag)) {
      printed[product.field] = Spell(bytes, format);
      continue;
    }
    const std::string path = arguments.Get(product.flag);
    const absl::Status written = CreateFile(
        path,
        AsBytes(format == Format::kRaw ? bytes : Spell(bytes, format) + "\n"),
        product.mode);
    if (!written.ok()) {
      for (const std::string& earlier : created) unlink(earlier.c_str());
      return About(absl::StrCat("--", product.flag), written);
    }
    created.push_back(path);
  }
  return printed;
}

absl::Status CheckOutputs(const google::protobuf::Descriptor& response,
                          Format format, const Arguments& arguments) {
  for (const Product& product : kProducts) {
    if (response.FindFieldByName(product.field) == nullptr) continue;
    if (product.field == "private_key" || format == Format::kRaw) {
      ABSL_RETURN_IF_ERROR(arguments.Require(product.flag).status());
    }
    if (arguments.Get(product.flag) == "-") {
      return BadInput("--", product.flag, " takes a file's name, not '-'");
    }
  }
  return absl::OkStatus();
}

}  // namespace

Outcome Call(std::string_view rpc, const Arguments& arguments) {
  const Method& method = *std::ranges::find(AllMethods(), rpc, &Method::name);
  ABSL_ASSIGN_OR_RETURN(auto party, ChosenParty(arguments));
  ABSL_ASSIGN_OR_RETURN(auto choice,
                        arguments.Choice("format", {"hex", "base64", "raw"}));
  const auto format = static_cast<Format>(choice);
  ABSL_RETURN_IF_ERROR(CheckOutputs(
      *v1::Result::descriptor()->FindFieldByNumber(method.rpc)->message_type(),
      format, arguments));

  v1::Operation operation;
  Message& request = *v1::Operation::GetReflection()->MutableMessage(
      &operation, v1::Operation::descriptor()->FindFieldByNumber(method.rpc));
  for (int i = 0; i < request.GetDescriptor()->field_count(); ++i) {
    ABSL_RETURN_IF_ERROR(
        Fill(request, request.GetDescriptor()->field(i), party, arguments));
  }
  ABSL_ASSIGN_OR_RETURN(auto service, OpenService(arguments));
  ABSL_ASSIGN_OR_RETURN(auto result, service->Run(operation));
  ABSL_ASSIGN_OR_RETURN(auto printed,
                        Deliver(ResponseOf(result), format, arguments));
  WarnIfWeak(*party.suite);
  (arguments.Has("json") ? PrintJson : PrintFields)(printed);
  return Exit::kOk;
}

}  // namespace isokex::cli
