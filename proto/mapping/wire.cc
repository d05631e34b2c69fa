#include "proto/mapping/wire.h"

#include <cstdint>
#include <span>
#include <tuple>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/coded_stream.h"
#include "proto/mapping/field_access.h"

namespace isokex {
namespace {

namespace protobuf = google::protobuf;

struct FieldCounts {
  size_t fields = 0;
  size_t operations = 0;
};

// Walks the wire format without allocating, and stops at kMaxMessageFields.
// False for bytes that are no message. The contract's messages do not nest in
// themselves, so the recursion is shallow.
bool CountFields(ByteView bytes, const protobuf::Descriptor& type,
                 FieldCounts& counts) {
  enum WireType : uint32_t { kVarint = 0, kI64 = 1, kLength = 2, kI32 = 5 };
  const int size = static_cast<int>(bytes.size());
  protobuf::io::CodedInputStream input(bytes.data(), size);
  while (input.CurrentPosition() < size && counts.fields <= kMaxMessageFields) {
    ++counts.fields;
    const uint32_t tag = input.ReadTag();
    if (tag == 0) return false;
    uint64_t value = 0;
    switch (tag & 7) {
      case kVarint:
        if (!input.ReadVarint64(&value)) return false;
        continue;
      case kI64:
        if (!input.Skip(8)) return false;
        continue;
      case kI32:
        if (!input.Skip(4)) return false;
        continue;
      case kLength:
        break;
      default:  // proto3 has no groups.
        return false;
    }
    if (!input.ReadVarint64(&value) || value > bytes.size()) return false;
    const size_t start = input.CurrentPosition();
    if (!input.Skip(static_cast<int>(value))) return false;
    const protobuf::FieldDescriptor* field =
        type.FindFieldByNumber(static_cast<int>(tag >> 3));
    if (field == nullptr || field->message_type() == nullptr) continue;
    if (field->message_type() == v1::Operation::descriptor()) {
      ++counts.operations;
    }
    if (!CountFields(bytes.subspan(start, value), *field->message_type(),
                     counts)) {
      return false;
    }
  }
  return true;
}

// Protobuf lends a string only for reading, and frees the old buffer when one
// is set. So the bytes are zeroed through a cast, and the caller must own the
// message.
void WipeFields(const protobuf::Message& message,
                std::span<const BoundField> fields) {
  for (const BoundField& field : fields) {
    if (!field.spec->secret) continue;
    if (!field.nested.empty()) {
      WipeFields(message.GetReflection()->GetMessage(message, field.descriptor),
                 field.nested);
      continue;
    }
    const ByteView bytes = field_access::BytesIn(message, field.descriptor);
    Wipe(const_cast<uint8_t*>(bytes.data()), bytes.size());
  }
}

}  // namespace

absl::Status CheckBatchSize(size_t operations, bool counted_all) {
  if (operations <= kMaxBatchOperations) return absl::OkStatus();
  return Refusal(Reason::kBatchTooLarge,
                 absl::StrCat("operations has ", counted_all ? "" : "at least ",
                              operations, " entries; a Batch takes ",
                              kMaxBatchOperations, " at most"));
}

absl::Status Parse(ByteView bytes, protobuf::Message& message) {
  FieldCounts counts;
  const bool well_formed = CountFields(bytes, *message.GetDescriptor(), counts);
  const bool counted_all = counts.fields <= kMaxMessageFields;
  ABSL_RETURN_IF_ERROR(CheckBatchSize(counts.operations, counted_all));
  if (!counted_all) {
    return Refusal(Reason::kBadField,
                   absl::StrCat("the request has more than ", kMaxMessageFields,
                                " fields"));
  }
  if (!well_formed || !message.ParseFromString(AsString(bytes))) {
    return Refusal(Reason::kBadField,
                   absl::StrCat("the request's ", bytes.size(),
                                " bytes are not an ", message.GetTypeName()));
  }
  return absl::OkStatus();
}

SecretBytes Serialize(const protobuf::Message& message) {
  SecretBytes bytes(message.ByteSizeLong());
  std::ignore = message.SerializeWithCachedSizesToArray(bytes.data());
  return bytes;
}

absl::Status DecodeRequest(const Method& method, ByteView bytes,
                           v1::BatchRequest& request) {
  if (method.shape == Method::Shape::kBatch) return Parse(bytes, request);
  if (method.shape == Method::Shape::kSingle) {
    return Parse(bytes, MutableRequest(method, *request.add_operations()));
  }
  v1::ListSuitesRequest empty;
  return Parse(bytes, empty);
}

void WipeSecrets(v1::BatchRequest& request) {
  for (const v1::Operation& operation : request.operations()) {
    if (const Method* method = FindMethod(operation.request_case())) {
      WipeFields(RequestOf(operation), method->request.fields);
    }
  }
}

void WipeSecrets(v1::BatchResponse& response) {
  for (const v1::Result& result : response.results()) {
    if (const Method* method = FindMethod(result.response_case())) {
      WipeFields(ResponseOf(result), method->response.fields);
    }
  }
}

}  // namespace isokex
