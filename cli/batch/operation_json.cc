#include "cli/batch/operation_json.h"

#include <algorithm>

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "base/spelling.h"
#include "base/suite_names.h"
#include "cli/keys/party.h"
#include "cli/output/output.h"
#include "google/protobuf/json/json.h"
#include "proto/mapping/field_access.h"
#include "proto/mapping/methods.h"

namespace isokex::cli {
namespace {

namespace protobuf = google::protobuf;

const protobuf::EnumDescriptor* EnumOfField(std::string_view name) {
  const auto is = [&](std::string_view field) {
    // JSON may name Reencrypt's new_suite as newSuite.
    return name == field ||
           (name.starts_with("new") &&
            Simplified(name) == Simplified(absl::StrCat("new", field)));
  };
  if (is("suite")) return v1::Suite_descriptor();
  if (is("role")) return v1::Role_descriptor();
  if (is("encoding")) return v1::Encoding_descriptor();
  if (is("kdf")) return v1::Kdf_descriptor();
  return is("aead") ? v1::Aead_descriptor() : nullptr;
}

// Returns the contract's name for a value, or else the spelling itself.
std::string_view ContractName(const protobuf::EnumDescriptor& type,
                              std::string_view spelling) {
  if (type.FindValueByName(spelling) != nullptr) return spelling;
  if (&type == v1::Suite_descriptor()) {
    const absl::StatusOr<Suite> suite = ParseSuite(spelling);
    return suite.ok() ? v1::Suite_Name(static_cast<int>(*suite)) : spelling;
  }
  const std::string whole = Simplified(spelling);
  const std::string prefixed = Simplified(type.name()) + whole;
  for (int i = 0; i < type.value_count(); ++i) {
    const std::string name = Simplified(type.value(i)->name());
    if (name == whole || name == prefixed) return type.value(i)->name();
  }
  return spelling;
}

// Returns the length of the string that `text` begins with, quotes included.
size_t StringLength(std::string_view text) {
  for (size_t end = text.find('"', 1); end != std::string_view::npos;
       end = text.find('"', end + 1)) {
    const size_t backslashes = end - 1 - text.find_last_not_of('\\', end - 1);
    if (backslashes % 2 == 0) return end + 1;
  }
  return text.size();
}

// Protobuf has no hook for other spellings, and parsing twice would cost as
// much as the cheaper operations do.
std::string Respelled(std::string_view json) {
  std::string out;
  out.reserve(json.size() + 32);
  const auto take = [&](size_t count) {
    const std::string_view taken = json.substr(0, count);
    json.remove_prefix(taken.size());
    return taken;
  };
  const auto inside = [](std::string_view quoted) {
    return quoted.substr(1, quoted.size() - 2);
  };
  for (out += take(json.find('"')); !json.empty();
       out += take(json.find('"'))) {
    const std::string_view name = take(StringLength(json));
    const std::string_view between = take(json.find_first_not_of(" \t\r\n:"));
    absl::StrAppend(&out, name, between);
    if (between.find(':') == std::string_view::npos || json.empty()) continue;
    const protobuf::EnumDescriptor* type = EnumOfField(inside(name));
    if (type != nullptr && json.front() == '"') {
      absl::StrAppend(&out, "\"",
                      ContractName(*type, inside(take(StringLength(json)))),
                      "\"");
    } else if (inside(name) == "id" && absl::ascii_isdigit(json.front())) {
      absl::StrAppend(&out, "\"", take(json.find_first_not_of("0123456789")),
                      "\"");
    }
  }
  return out;
}

// Protobuf's message has the form "invalid JSON in TYPE @ FIELD: FIELD_TYPE,
// near LINE:COLUMN (offset N): CAUSE", with extra spaces at random.
std::string Explain(const absl::Status& failure) {
  std::string message(failure.message());
  absl::RemoveExtraAsciiWhitespace(&message);
  const size_t place_ends = message.find(" (offset");
  if (place_ends == std::string::npos) return "invalid JSON";
  const std::string_view cause =
      std::string_view(message).substr(message.find("): ", place_ends) + 3);
  constexpr std::string_view kUnknownField = "no such field: '";
  const auto is_field_name = [](std::string_view name) {
    return name.size() <= 24 && std::ranges::all_of(name, [](char c) {
             return absl::ascii_isalpha(c) || c == '_' || c == '-' || c == '\'';
           });
  };
  const bool quotes_nothing_secret =
      cause.starts_with(kUnknownField) &&
      is_field_name(cause.substr(kUnknownField.size()));
  return absl::StrCat(message.substr(0, place_ends), ": ",
                      quotes_nothing_secret
                          ? cause
                          : cause.substr(0, cause.find_first_of(":'\"")));
}

// A verdict has these details only where they apply.
bool IsOptionalDetail(std::string_view field) {
  return field == "reason" || field == "detail" || field == "j_invariant";
}

}  // namespace

absl::StatusOr<std::string> ResultAsJson(const v1::Result& result) {
  protobuf::json::PrintOptions options = {.preserve_proto_field_names = true};
  std::string text;
  ABSL_RETURN_IF_ERROR(
      protobuf::json::MessageToJsonString(result, &text, options));
  const Method* method = FindMethod(result.response_case());
  if (method == nullptr) return text;
  const protobuf::Message& response = ResponseOf(result);
  for (const BoundField& field : method->response.fields) {
    const std::string_view name = field.spec->path;
    if (IsOptionalDetail(name) ||
        response.GetReflection()->HasField(response, field.descriptor)) {
      continue;
    }
    options.always_print_fields_with_no_presence = true;
    std::string every_field;
    ABSL_RETURN_IF_ERROR(
        protobuf::json::MessageToJsonString(response, &every_field, options));
    Json json = Json::parse(text);
    json[method->response.slot->name()][name] = Json::parse(every_field)[name];
    text = json.dump();
  }
  return text;
}

absl::Status ParseOperations(std::string_view json,
                             protobuf::Message& message) {
  const absl::Status parsed =
      protobuf::json::JsonStringToMessage(Respelled(json), &message);
  return parsed.ok() ? parsed : BadInput(Explain(parsed));
}

absl::StatusOr<OperationDefaults> OperationDefaults::Create(
    const Arguments& arguments) {
  OperationDefaults defaults;
  ABSL_ASSIGN_OR_RETURN(const int role,
                        arguments.Choice("role", {"alice", "bob"}));
  defaults.role_ = static_cast<Role>(role);
  if (!arguments.Has("private-key")) {
    if (arguments.Has("suite")) {
      ABSL_ASSIGN_OR_RETURN(defaults.suite_,
                            ParseSuite(arguments.Get("suite")));
    }
    return defaults;
  }
  const absl::StatusOr<KeyFile> file =
      ReadKeyFile(arguments.Get("private-key"));
  ABSL_RETURN_IF_ERROR(About("--private-key FILE", file.status()));
  ABSL_ASSIGN_OR_RETURN(const Party party, ChosenParty(arguments, &*file));
  const absl::StatusOr<SecretBytes> key = PrivateKeyIn(*file, party);
  ABSL_RETURN_IF_ERROR(About("--private-key FILE", key.status()));
  defaults.suite_ = party.suite->suite;
  defaults.role_ = party.sizes->role;
  v1::PrivateKey& given = defaults.private_key_.emplace();
  *(party.LooksSealed(*key) ? given.mutable_sealed() : given.mutable_raw()) =
      AsString(*key);
  return defaults;
}

void OperationDefaults::Apply(v1::Operation& operation) const {
  const Method* method = FindMethod(operation.request_case());
  if (method == nullptr) return;
  const OperationRequest given = ReadRequest(operation);
  // A role and a key belong to their suite, and may fit another by chance.
  if (given.suite != Suite::kUnspecified && suite_ != Suite::kUnspecified &&
      given.suite != suite_)
    return;
  protobuf::Message& request = MutableRequest(*method, operation);
  for (const BoundField& field : method->request.fields) {
    const std::string_view name = field.spec->path;
    if (name == "suite" && given.suite == Suite::kUnspecified) {
      field_access::Set(request, field.descriptor, suite_);
    } else if (name == "role" && given.role == Role::kUnspecified) {
      field_access::Set(request, field.descriptor, role_);
    } else if (name == "private_key" && private_key_ &&
               given.key_form == KeyForm::kUnset) {
      request.GetReflection()
          ->MutableMessage(&request, field.descriptor)
          ->CopyFrom(*private_key_);
    }
  }
}

}  // namespace isokex::cli
