#include "service/handler/fields.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "absl/strings/str_cat.h"
#include "isokex/v1/outline.h"
#include "service/handler/assert_no_name.h"
#include "service/handler/field_access.h"

namespace isokex {
namespace {

using field_access::From;
using field_access::Into;
using field_access::Set;
using google::protobuf::DownCastMessage;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using enum CommandInput::Source;

void ReadPrivateKey(const Message& request, const FieldDescriptor* field,
                    RequestFields& to) {
  to.given_key = &DownCastMessage<v1::PrivateKey>(
      request.GetReflection()->GetMessage(request, field));
  to.private_key = AsBytes(to.given_key->raw());
}

void ReadDerivation(const Message& request, const FieldDescriptor* field,
                    RequestFields& to) {
  if (!request.GetReflection()->HasField(request, field)) return;
  to.derive = &DownCastMessage<v1::KeyDerivation>(
      request.GetReflection()->GetMessage(request, field));
}

void WritePrivateKey(const ResponseFields& from, Message& response,
                     const FieldDescriptor* field) {
  auto& key = DownCastMessage<v1::PrivateKey>(
      *response.GetReflection()->MutableMessage(&response, field));
  *(from.sealed ? key.mutable_sealed() : key.mutable_raw()) =
      AsString(from.response.private_key);
}

// These three turn a status into a verdict on a key.
void WriteValid(const ResponseFields& from, Message& response,
                const FieldDescriptor* field) {
  Set(response, field, from.response.status.ok());
}
void WriteReason(const ResponseFields& from, Message& response,
                 const FieldDescriptor* field) {
  Set(response, field, ReasonOf(from.response.status));
}
void WriteDetail(const ResponseFields& from, Message& response,
                 const FieldDescriptor* field) {
  Set(response, field, AsBytes(from.response.status.message()));
}

// clang-format off
constexpr FieldSpec kFields[] = {
    {.path = "suite",
     .read = Into<&Request::suite>(),
     .input = {kSuite, "suite", "NAME", "Such as x-wing or sidh-p434; see 'isokex suites'."}},
    {.path = "role",
     .read = Into<&Request::role>(),
     .input = {kRole, "role", "alice|bob", "Whose key it is, or who computes. Only for SIDH and BigMont."}},
    {.path = "encoding",
     .read = Into<&Request::encoding>(),
     .input = {kChoice, "encoding", "plain|compressed", "Of the new public key; by default the suite's own."}},

    {.path = "private_key",
     .secret = true,
     .read = {"PrivateKey", ReadPrivateKey, &Request::private_key},
     .write = {"PrivateKey", WritePrivateKey},
     .input = {kPrivateKeyFile, "private-key", "FILE", "Holds the private key, raw or sealed."},
     .output = {"private-key-out", "A new file for the private key. Required.", true}},
    {.path = "private_key.raw", .secret = true, .read = {"bytes"}, .write = {"bytes"}},
    {.path = "private_key.sealed", .read = {"bytes"}, .write = {"bytes"}},
    {.path = "seal",
     .read = Into<&RequestFields::seal>(),
     .input = {kSwitch, "seal", "", "Have the private key sealed."}},
    {.path = "ttl_seconds",
     .read = Into<&RequestFields::ttl_seconds>(),
     .input = {kNumber, "ttl-seconds", "N", "How long the sealed key stays usable."}},

    {.path = "public_key",
     .read = Into<&Request::public_key>(),
     .write = From<&Response::public_key>(),
     .input = {kPublicKeyOperand, "", "PUBLIC_KEY_FILE"},
     .output = {"public-key-out", "A new file for the public key, which is else printed."}},
    {.path = "peer_public_key",
     .read = Into<&Request::public_key>(),
     .input = {kPeerKeyOperand, "", "PEER_KEY_FILE"}},
    {.path = "skip_validation",
     .read = Into<&Request::skip_validation>(),
     .input = {kSwitch, "skip-validation", "", "Only for a key that was validated before."}},
    {.path = "ciphertext",
     .read = Into<&Request::ciphertext>(),
     .write = From<&Response::ciphertext>(),
     .input = {kCiphertextOperand, "", "CIPHERTEXT_FILE"},
     .output = {"ciphertext-out", "A new file for the ciphertext, which is else printed."}},

    {.path = "plaintext",
     .secret = true,
     .read = Into<&Request::plaintext>(),
     .write = From<&Response::plaintext>(),
     .input = {kMessageOperand, "", "MESSAGE_FILE"},
     .output = {"plaintext-out", "A new file for the message, which is else printed."}},
    {.path = "info", .read = Into<&Request::info>(), .input = {kText, "info", "TEXT", "HPKE's info; decrypting needs the same."}},
    {.path = "aad", .read = Into<&Request::aad>(), .input = {kText, "aad", "TEXT", "Associated data; decrypting needs the same."}},
    {.path = "aead",
     .read = Into<&Request::aead>(),
     .input = {kChoice, "aead", "CIPHER", "aes-256-gcm (the default), aes-128-gcm or chacha20-poly1305."}},

    {.path = "shared_secret",
     .secret = true,
     .write = From<&Response::shared_secret>(),
     .output = {"secret-out", "A new file for the secret, which is else printed."}},
    {.path = "derive", .read = {"KeyDerivation", ReadDerivation}},
    {.path = "derive.length",
     .read = {"uint32"},
     .input = {kNumber, "derive-length", "N", "Bytes of HKDF-SHA256 in place of the raw secret (32)."}},
    {.path = "derive.salt", .read = {"bytes"}, .input = {kHex, "derive-salt", "HEX", "HKDF's salt."}},
    {.path = "derive.info", .read = {"bytes"}, .input = {kText, "derive-info", "TEXT", "HKDF's info."}},

    {.path = "valid", .write = {"bool", WriteValid}},
    {.path = "reason", .write = {"enum", WriteReason}},
    {.path = "detail", .write = {"string", WriteDetail}},
    {.path = "j_invariant", .write = From<&Response::j_invariant>()},
};
// clang-format on

constexpr const FieldSpec* FindRow(std::string_view path) {
  const FieldSpec* row = std::ranges::find(kFields, path, &FieldSpec::path);
  return row == std::end(kFields) ? nullptr : row;
}

constexpr bool IsNested(std::string_view path) {
  return path.find('.') != std::string_view::npos;
}

// The path of the first field that has no row, or whose row lacks a reader or a
// writer of its type. Only a nested field may leave the copying to another row.
constexpr std::string_view FirstUnboundField() {
  for (const outline::Rpc& rpc : outline::kRpcs) {
    for (const auto& [path, type] : rpc.request) {
      const FieldSpec* row = FindRow(path);
      if (row == nullptr || row->read.type != type) return path;
      if (row->read.copy == nullptr && !IsNested(path)) return path;
    }
    for (const auto& [path, type] : rpc.response) {
      const FieldSpec* row = FindRow(path);
      if (row == nullptr || row->write.type != type) return path;
      if (row->write.copy == nullptr && !IsNested(path)) return path;
    }
  }
  return "";
}
ISOKEX_ASSERT_NO_NAME(FirstUnboundField(),
                      "this field of the contract needs a row in kFields");

std::vector<BoundField> Bind(const google::protobuf::Descriptor& message,
                             std::string_view prefix) {
  std::vector<BoundField> fields;
  for (int i = 0; i < message.field_count(); ++i) {
    const FieldDescriptor* field = message.field(i);
    const std::string path = absl::StrCat(prefix, field->name());
    fields.push_back({FindRow(path), field});
    if (field->message_type() != nullptr) {
      fields.back().nested = Bind(*field->message_type(), path + ".");
    }
  }
  return fields;
}

}  // namespace

std::span<const FieldSpec> AllFields() { return kFields; }

std::vector<BoundField> BindFields(
    const google::protobuf::Descriptor& message) {
  return Bind(message, "");
}

const BoundField* FindField(std::span<const BoundField> fields,
                            std::string_view path) {
  for (const BoundField& field : fields) {
    if (field.spec->path == path) return &field;
    if (const BoundField* found = FindField(field.nested, path)) return found;
  }
  return nullptr;
}

}  // namespace isokex
