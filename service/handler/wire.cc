#include "service/handler/wire.h"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/coded_stream.h"

namespace isokex {
namespace {

namespace protobuf = google::protobuf;

const protobuf::ServiceDescriptor& Service() {
  return *v1::Operation::descriptor()->file()->service(0);
}

std::vector<Method> ListMethods() {
  const protobuf::Descriptor& operation = *v1::Operation::descriptor();
  std::vector<Method> methods;
  for (int i = 0; i < Service().method_count(); ++i) {
    const protobuf::MethodDescriptor& rpc = *Service().method(i);
    Method method = {rpc.name(),
                     absl::StrCat("/", kServiceName, "/", rpc.name()),
                     rpc.input_type() == v1::BatchRequest::descriptor()
                         ? Method::Shape::kBatch
                         : Method::Shape::kListSuites,
                     v1::Operation::REQUEST_NOT_SET};
    for (int j = 0; j < operation.field_count(); ++j) {
      if (operation.field(j)->message_type() != rpc.input_type()) continue;
      method.shape = Method::Shape::kSingle;
      method.rpc =
          static_cast<v1::Operation::RequestCase>(operation.field(j)->number());
    }
    methods.push_back(method);
  }
  return methods;
}

struct Census {
  size_t fields = 0;
  size_t operations = 0;
};

// Walks the wire format without allocating, and stops at kMaxMessageFields.
// False for bytes that are no message. The contract's messages do not nest in
// themselves, so the recursion is shallow.
bool CountFields(ByteView bytes, const protobuf::Descriptor& type,
                 Census& census) {
  enum WireType : uint32_t { kVarint = 0, kI64 = 1, kLength = 2, kI32 = 5 };
  const int size = static_cast<int>(bytes.size());
  protobuf::io::CodedInputStream input(bytes.data(), size);
  while (input.CurrentPosition() < size && census.fields <= kMaxMessageFields) {
    ++census.fields;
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
      ++census.operations;
    }
    if (!CountFields(bytes.subspan(start, value), *field->message_type(),
                     census)) {
      return false;
    }
  }
  return true;
}

const protobuf::Message& Chosen(const protobuf::Message& parent, int number) {
  return parent.GetReflection()->GetMessage(
      parent, parent.GetDescriptor()->FindFieldByNumber(number));
}

protobuf::Message& Choose(protobuf::Message& parent, int number) {
  return *parent.GetReflection()->MutableMessage(
      &parent, parent.GetDescriptor()->FindFieldByNumber(number));
}

void WipeText(std::string* text) { Wipe(text->data(), text->size()); }

template <class Message>
void WipePrivateKey(Message* message) {
  if (message->private_key().has_raw()) {
    WipeText(message->mutable_private_key()->mutable_raw());
  }
}

}  // namespace

std::span<const Method> AllMethods() {
  static const auto* const methods = new std::vector<Method>(ListMethods());
  return *methods;
}

const Method* FindMethod(v1::Operation::RequestCase rpc) {
  if (rpc == v1::Operation::REQUEST_NOT_SET) return nullptr;
  return &*std::ranges::find(AllMethods(), rpc, &Method::rpc);
}

absl::Status CheckBatchSize(size_t operations, bool counted_all) {
  if (operations <= kMaxBatchOperations) return absl::OkStatus();
  return Refusal(Reason::kBatchTooLarge,
                 absl::StrCat("operations has ", counted_all ? "" : "at least ",
                              operations, " entries; a Batch takes ",
                              kMaxBatchOperations, " at most"));
}

absl::Status Parse(ByteView bytes, protobuf::Message& message) {
  Census census;
  const bool well_formed = CountFields(bytes, *message.GetDescriptor(), census);
  const bool counted_all = census.fields <= kMaxMessageFields;
  ABSL_RETURN_IF_ERROR(CheckBatchSize(census.operations, counted_all));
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
    return Parse(bytes, Choose(*request.add_operations(), method.rpc));
  }
  v1::ListSuitesRequest empty;
  return Parse(bytes, empty);
}

const protobuf::Message& RequestOf(const v1::Operation& operation) {
  return Chosen(operation, operation.request_case());
}

const protobuf::Message& ResponseOf(const v1::Result& result) {
  return Chosen(result, result.response_case());
}

protobuf::Message& MutableResponse(const Method& method, v1::Result& result) {
  return Choose(result, method.rpc);
}

void WipeSecrets(v1::BatchRequest& request) {
  for (v1::Operation& operation : *request.mutable_operations()) {
    if (operation.has_derive_public_key()) {
      WipePrivateKey(operation.mutable_derive_public_key());
    } else if (operation.has_compute_shared_secret()) {
      WipePrivateKey(operation.mutable_compute_shared_secret());
    } else if (operation.has_decapsulate()) {
      WipePrivateKey(operation.mutable_decapsulate());
    } else if (operation.has_seal_private_key()) {
      WipePrivateKey(operation.mutable_seal_private_key());
    }
  }
}

void WipeSecrets(v1::BatchResponse& response) {
  for (v1::Result& result : *response.mutable_results()) {
    if (result.has_generate_key_pair()) {
      WipePrivateKey(result.mutable_generate_key_pair());
    } else if (result.has_compute_shared_secret()) {
      WipeText(result.mutable_compute_shared_secret()->mutable_shared_secret());
    } else if (result.has_accept_exchange()) {
      WipeText(result.mutable_accept_exchange()->mutable_shared_secret());
    } else if (result.has_encapsulate()) {
      WipeText(result.mutable_encapsulate()->mutable_shared_secret());
    } else if (result.has_decapsulate()) {
      WipeText(result.mutable_decapsulate()->mutable_shared_secret());
    }
  }
}

}  // namespace isokex
