#include "proto/mapping/fields.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/assert_no_name.h"
#include "isokex/v1/key_exchange.pb.h"
#include "isokex/v1/outline.h"
#include "proto/mapping/field_access.h"

namespace isokex {
namespace {

using field_access::From;
using field_access::Into;
using field_access::Set;
using google::protobuf::DownCastMessage;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

void ReadPrivateKey(const Message& request, const FieldDescriptor* field,
                    OperationRequest& to) {
  const auto& key = DownCastMessage<v1::PrivateKey>(
      request.GetReflection()->GetMessage(request, field));
  if (key.form_case() == v1::PrivateKey::FORM_NOT_SET) return;
  to.key_form = key.has_sealed() ? KeyForm::kSealed : KeyForm::kRaw;
  to.private_key = AsBytes(key.has_sealed() ? key.sealed() : key.raw());
}

void ReadDerivation(const Message& request, const FieldDescriptor* field,
                    OperationRequest& to) {
  if (!request.GetReflection()->HasField(request, field)) return;
  const auto& derive = DownCastMessage<v1::KeyDerivation>(
      request.GetReflection()->GetMessage(request, field));
  to.derive = {derive.length(), derive.salt(), derive.info()};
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
    {.path = "suite",              .read = Into<&Request::suite>()},
    {.path = "role",               .read = Into<&Request::role>()},
    {.path = "encoding",           .read = Into<&Request::encoding>()},

    {.path = "private_key",        .secret = true, .read = {"PrivateKey", ReadPrivateKey}, .write = {"PrivateKey", WritePrivateKey}},
    {.path = "private_key.raw",    .secret = true, .read = {"bytes"}, .write = {"bytes"}},
    {.path = "private_key.sealed", .read = {"bytes"}, .write = {"bytes"}},
    {.path = "seal",               .read = Into<&OperationRequest::seal>()},
    {.path = "ttl_seconds",        .read = Into<&OperationRequest::ttl_seconds>()},

    {.path = "public_key",         .read = Into<&Request::public_key>(), .write = From<&Response::public_key>()},
    {.path = "peer_public_key",    .read = Into<&Request::public_key>()},
    {.path = "skip_validation",    .read = Into<&Request::skip_validation>()},
    {.path = "ciphertext",         .read = Into<&Request::ciphertext>(), .write = From<&Response::ciphertext>()},
    {.path = "implicit_rejection", .read = Into<&Request::implicit_rejection>()},

    {.path = "plaintext",          .secret = true, .read = Into<&Request::plaintext>(), .write = From<&Response::plaintext>()},
    {.path = "info",               .read = Into<&Request::info>()},
    {.path = "aad",                .read = Into<&Request::aad>()},
    {.path = "aead",               .read = Into<&Request::aead>()},
    {.path = "kdf",                .read = Into<&Request::kdf>()},

    {.path = "new_suite",          .read = Into<&Request::new_suite>()},
    {.path = "new_public_key",     .read = Into<&Request::new_public_key>()},
    {.path = "new_info",           .read = Into<&Request::new_info>()},
    {.path = "new_aad",            .read = Into<&Request::new_aad>()},
    {.path = "new_aead",           .read = Into<&Request::new_aead>()},
    {.path = "new_kdf",            .read = Into<&Request::new_kdf>()},

    {.path = "shared_secret",      .secret = true, .write = From<&Response::shared_secret>()},
    {.path = "derive",             .read = {"KeyDerivation", ReadDerivation}},
    {.path = "derive.length",      .read = {"uint32"}},
    {.path = "derive.salt",        .read = {"bytes"}},
    {.path = "derive.info",        .read = {"bytes"}},

    {.path = "valid",              .write = {"bool", WriteValid}},
    {.path = "reason",             .write = {"enum", WriteReason}},
    {.path = "detail",             .write = {"string", WriteDetail}},
    {.path = "j_invariant",        .write = From<&Response::j_invariant>()},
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
