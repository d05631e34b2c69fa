// The rows of fields.cc are made of these readers and writers. Each copies
// one field between a message and a member, through protobuf's reflection.

#ifndef ISOKEX_PROTO_MAPPING_FIELD_ACCESS_H_
#define ISOKEX_PROTO_MAPPING_FIELD_ACCESS_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "core/suite.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "proto/mapping/fields.h"

namespace isokex::field_access {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Returns the contract's name for the type of field that a T holds.
template <class T>
constexpr std::string_view ContractType() {
  if constexpr (std::is_enum_v<T>) {
    return "enum";
  } else if constexpr (std::is_same_v<T, bool>) {
    return "bool";
  } else if constexpr (std::is_same_v<T, uint32_t>) {
    return "uint32";
  } else {
    static_assert(std::is_convertible_v<T, ByteView>);
    return "bytes";
  }
}

// Returns the message's own bytes, not a copy.
inline ByteView BytesIn(const Message& message, const FieldDescriptor* field) {
  // Only a field of type Cord would be copied here, and the contract has none.
  std::string scratch;
  return AsBytes(
      message.GetReflection()->GetStringReference(message, field, &scratch));
}

template <class T>
T Get(const Message& message, const FieldDescriptor* field) {
  const auto& reflection = *message.GetReflection();
  if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(reflection.GetEnumValue(message, field));
  } else if constexpr (std::is_same_v<T, bool>) {
    return reflection.GetBool(message, field);
  } else if constexpr (std::is_same_v<T, uint32_t>) {
    return reflection.GetUInt32(message, field);
  } else {
    return BytesIn(message, field);
  }
}

template <class T>
void Set(Message& message, const FieldDescriptor* field, const T& value) {
  const auto& reflection = *message.GetReflection();
  if constexpr (std::is_enum_v<T>) {
    reflection.SetEnumValue(&message, field, static_cast<int>(value));
  } else if constexpr (std::is_same_v<T, bool>) {
    reflection.SetBool(&message, field, value);
  } else if constexpr (std::is_same_v<T, uint32_t>) {
    reflection.SetUInt32(&message, field, value);
  } else {
    // The message takes over this string's buffer, so no copy is left unwiped.
    reflection.SetString(&message, field, std::string(AsString(value)));
  }
}

// Reads a field into a member of Request or OperationRequest.
template <auto kMember>
constexpr FieldReader Into() {
  using T =
      std::remove_cvref_t<decltype(std::declval<OperationRequest>().*kMember)>;
  if constexpr (std::is_same_v<T, ByteView>) {
    static_assert(std::ranges::count(kByteStrings, kMember) == 1,
                  "this member needs a place in kByteStrings");
  }
  return {ContractType<T>(),
          [](const Message& request, const FieldDescriptor* field,
             OperationRequest& to) { to.*kMember = Get<T>(request, field); }};
}

// Writes a field from a member of Response.
template <auto kMember>
constexpr FieldWriter From() {
  using T = std::remove_cvref_t<decltype(std::declval<Response>().*kMember)>;
  return {ContractType<T>(), [](const ResponseFields& from, Message& response,
                                const FieldDescriptor* field) {
            Set(response, field, from.response.*kMember);
          }};
}

}  // namespace isokex::field_access

#endif  // ISOKEX_PROTO_MAPPING_FIELD_ACCESS_H_
