#include "cli/keys/request_filler.h"

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "base/errors.h"
#include "cli/flags/field_flags.h"
#include "cli/keys/messages.h"
#include "core/engine/length_checks.h"
#include "proto/mapping/field_access.h"

namespace isokex::cli {
namespace {

using field_access::Set;
using google::protobuf::DownCastMessage;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using enum CommandInput::Source;

// Returns the number of the enum's value that the flag names, or 0 without it.
absl::StatusOr<int> ChosenValue(const google::protobuf::EnumDescriptor& type,
                                std::string_view flag,
                                const Arguments& arguments) {
  // Each value's name begins with the enum's. The first is UNSPECIFIED.
  std::vector<std::string> names;
  for (int i = 1; i < type.value_count(); ++i) {
    names.push_back(absl::StrReplaceAll(
        absl::AsciiStrToLower(
            type.value(i)->name().substr(type.name().size() + 1)),
        {{"_", "-"}}));
  }
  ABSL_ASSIGN_OR_RETURN(const int index,
                        arguments.Choice(flag, {names.begin(), names.end()}));
  return type.value(index)->number();
}

// Says whether the RPC works on HPKE's messages, which vary in length.
bool HasMessage(const Method& method) {
  return method.spec->inputs.message_context;
}

using KeyFiles = std::map<const FieldSpec*, KeyFile>;

// Returns how an error names the file of a field.
std::string_view SubjectOf(const BoundField& field) {
  const auto source = FlagsOfField(field.spec->path).input.source;
  if (source == kNewKeyFile) return "--new-public-key FILE";
  return source == kPrivateKeyFile ? "--private-key FILE" : field.spec->path;
}

absl::StatusOr<KeyFiles> ReadKeyFiles(const Method& method,
                                      const Arguments& arguments) {
  KeyFiles files;
  for (const BoundField& field : method.request.fields) {
    const CommandInput& input = FlagsOfField(field.spec->path).input;
    std::string path;
    if (input.source == kPrivateKeyFile || input.source == kNewKeyFile) {
      ABSL_ASSIGN_OR_RETURN(path, arguments.Require(input.flag));
    } else if (input.source == kPublicKeyOperand && HasMessage(method)) {
      ABSL_ASSIGN_OR_RETURN(path, arguments.Require(kPublicKeyFlag));
    } else if (input.source == kPublicKeyOperand ||
               input.source == kPeerKeyOperand ||
               (input.source == kCiphertextOperand && !HasMessage(method))) {
      path = arguments.operands().front();
    } else {
      continue;
    }
    absl::StatusOr<KeyFile> file = ReadKeyFile(path);
    ABSL_RETURN_IF_ERROR(About(SubjectOf(field), file.status()));
    files.emplace(field.spec, *std::move(file));
  }
  return files;
}

// Returns the party for whom the operation runs: the owner of its private key,
// or of the public key that it works on, or the side that answers a peer.
absl::StatusOr<Party> ActingParty(const Method& method, const KeyFiles& files,
                                  const Arguments& arguments) {
  const KeyFile* own = nullptr;
  const KeyFile* peers = nullptr;
  for (const BoundField& field : method.request.fields) {
    const auto source = FlagsOfField(field.spec->path).input.source;
    if (source == kPeerKeyOperand) peers = &files.at(field.spec);
    if (source == kPrivateKeyFile || source == kPublicKeyOperand)
      own = &files.at(field.spec);
  }
  if (!method.spec->inputs.role && files.empty()) {
    ABSL_ASSIGN_OR_RETURN(const KeyClaims claims, ChosenClaims(arguments));
    if (const SuiteInfo* suite = FindSuite(claims.suite))
      return Party{suite, &suite->key_sizes.front()};
  }
  const NamedKey* peer = peers == nullptr ? nullptr : peers->named();
  if (peer == nullptr)
    return ChosenParty(arguments, own != nullptr ? own : peers);
  // A bare private key may fit both roles. If the peer's file could settle the
  // role, our own public key in its place would give a wrong secret.
  if (own != nullptr &&
      (own->named() != nullptr || peer->role != Role::kUnspecified)) {
    return ChosenParty(arguments, own);
  }
  ABSL_ASSIGN_OR_RETURN(KeyClaims claims, ChosenClaims(arguments));
  if (peer->role != Role::kUnspecified) {
    if (claims.role == peer->role) {
      return BadInput(
          "--role names the side that answers, but the peer's file "
          "holds ",
          Describe(*peer), " too");
    }
    claims.role = Role::kUnspecified;
  }
  ABSL_ASSIGN_OR_RETURN(const Party owner, peers->Owner(claims));
  return owner.Peer();
}

// Returns the owner of the key that a message is moved to, if there is one.
absl::StatusOr<Party> Recipient(const Method& method, const KeyFiles& files,
                                const Arguments& arguments) {
  const BoundField* key = FindField(method.request.fields, "new_public_key");
  if (key == nullptr) return Party{};
  KeyClaims claims = {.option_prefix = "--new-"};
  if (arguments.Has("new-suite")) {
    ABSL_ASSIGN_OR_RETURN(claims.suite, ParseSuite(arguments.Get("new-suite")));
  }
  absl::StatusOr<Party> owner = files.at(key->spec).Owner(claims);
  ABSL_RETURN_IF_ERROR(About(SubjectOf(*key), owner.status()));
  return owner;
}

// Reads an encrypted message or, in a suite that has none, a KEM's ciphertext.
absl::StatusOr<SecretBytes> MessageToOpen(const std::string& path,
                                          const Party& party) {
  if (std::ranges::count(party.suite->operations, Operation::kDecrypt) == 0) {
    ABSL_ASSIGN_OR_RETURN(const KeyFile file, ReadKeyFile(path));
    return file.Bare(party.Ciphertext());
  }
  absl::StatusOr<SecretBytes> message = ReadEncryptedMessage(path);
  if (ReasonOf(message.status()) != Reason::kWrongLength) return message;
  return Refusal(Reason::kDecryptionFailed, message.status().message());
}

class RequestFiller {
 public:
  RequestFiller(const Party& party, const Party& recipient,
                const Arguments& arguments, const KeyFiles& files,
                bool has_message)
      : party_(party),
        recipient_(recipient),
        arguments_(arguments),
        files_(files),
        has_message_(has_message) {}

  absl::Status Fill(Message& message, std::span<const BoundField> fields) {
    for (const BoundField& field : fields) {
      ABSL_RETURN_IF_ERROR(FillField(message, field));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status FillField(Message& message, const BoundField& bound) {
    const FieldDescriptor* field = bound.descriptor;
    const std::string_view flag = FlagsOfField(bound.spec->path).input.flag;
    const auto set_from_file = [&](const absl::StatusOr<SecretBytes>& bytes) {
      if (bytes.ok()) Set(message, field, *bytes);
      return About(SubjectOf(bound), bytes.status());
    };
    switch (FlagsOfField(bound.spec->path).input.source) {
      case kNone:
        return FillNested(message, bound);
      case kSuite:
        Set(message, field, party_.suite->suite);
        break;
      case kRole:
        Set(message, field, party_.sizes->role);
        break;
      case kNewSuite:
        Set(message, field, recipient_.suite->suite);
        break;
      case kNewKeyFile:
        return set_from_file(PublicKeyIn(files_.at(bound.spec), recipient_));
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
      case kHex:
        return FillFromHex(message, field, flag);
      case kText:
        return FillFromText(message, field, flag);
      case kPrivateKeyFile:
        return About(SubjectOf(bound), FillPrivateKey(message, bound));
      case kPublicKeyOperand:
        return set_from_file(PublicKeyIn(files_.at(bound.spec), party_));
      case kPeerKeyOperand:
        return set_from_file(PublicKeyIn(files_.at(bound.spec), party_.Peer()));
      case kCiphertextOperand:
        return set_from_file(
            has_message_ ? MessageToOpen(arguments_.operands().front(), party_)
                         : files_.at(bound.spec).Bare(party_.Ciphertext()));
      case kMessageOperand:
        return set_from_file(ReadPlaintext(arguments_.operands().front()));
    }
    return absl::OkStatus();
  }

  // A nested message stays unset unless a flag gives one of its fields.
  absl::Status FillNested(Message& message, const BoundField& bound) {
    for (const BoundField& nested : bound.nested) {
      if (!arguments_.Has(FlagsOfField(nested.spec->path).input.flag)) continue;
      return Fill(
          *message.GetReflection()->MutableMessage(&message, bound.descriptor),
          bound.nested);
    }
    return absl::OkStatus();
  }

  absl::Status FillFromHex(Message& message, const FieldDescriptor* field,
                           std::string_view flag) {
    std::string bytes;
    if (!absl::HexStringToBytes(arguments_.Get(flag), &bytes))
      return BadInput("--", flag, " takes hex");
    Set(message, field, AsBytes(bytes));
    return absl::OkStatus();
  }

  // Some of these flags have a twin for bytes that are no text.
  absl::Status FillFromText(Message& message, const FieldDescriptor* field,
                            std::string_view flag) {
    const std::string twin = absl::StrCat(flag, "-hex");
    if (arguments_.Has(twin) && arguments_.Has(flag))
      return BadInput("give --", flag, " or --", twin, ", not both");
    if (arguments_.Has(twin)) return FillFromHex(message, field, twin);
    Set(message, field, AsBytes(arguments_.Get(flag)));
    return absl::OkStatus();
  }

  absl::Status FillPrivateKey(Message& message, const BoundField& bound) {
    ABSL_ASSIGN_OR_RETURN(auto bytes,
                          PrivateKeyIn(files_.at(bound.spec), party_));
    auto& key = DownCastMessage<v1::PrivateKey>(
        *message.GetReflection()->MutableMessage(&message, bound.descriptor));
    *(party_.LooksSealed(bytes) ? key.mutable_sealed() : key.mutable_raw()) =
        AsString(bytes);
    return absl::OkStatus();
  }

  const Party& party_;
  const Party& recipient_;
  const Arguments& arguments_;
  const KeyFiles& files_;
  const bool has_message_;
};

}  // namespace

absl::StatusOr<Party> FillRequest(const Method& method,
                                  const Arguments& arguments,
                                  v1::Operation& operation) {
  // The files come first, since one of them may name the suite.
  ABSL_ASSIGN_OR_RETURN(const KeyFiles files, ReadKeyFiles(method, arguments));
  ABSL_ASSIGN_OR_RETURN(const Party party,
                        ActingParty(method, files, arguments));
  ABSL_ASSIGN_OR_RETURN(const Party recipient,
                        Recipient(method, files, arguments));
  // A suite that lacks the operation would otherwise be blamed on a file.
  Request outline = {method.spec->operation, party.suite->suite, party.role()};
  if (recipient.suite != nullptr) outline.new_suite = recipient.suite->suite;
  ABSL_RETURN_IF_ERROR(CheckFields(outline));
  ABSL_RETURN_IF_ERROR(
      RequestFiller(party, recipient, arguments, files, HasMessage(method))
          .Fill(MutableRequest(method, operation), method.request.fields));
  return party;
}

}  // namespace isokex::cli
