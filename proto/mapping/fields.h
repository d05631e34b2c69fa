// This table lists the fields that operations take and return. A name means the
// same in every message of the contract, so one row serves all RPCs. It says
// where the value goes or comes from, and whether it is secret. A field without
// a row fails the build.

#ifndef ISOKEX_PROTO_MAPPING_FIELDS_H_
#define ISOKEX_PROTO_MAPPING_FIELDS_H_

#include <span>
#include <string_view>
#include <vector>

#include "core/suite.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "operations/request.h"

namespace isokex {

// A response message is filled from these.
struct ResponseFields {
  const Response& response;
  bool sealed;  // The response's private key has been sealed.
};

// Each of these two has a function that copies a field out of a request or into
// a response, and the field's type in the contract. Without a function, the row
// of the enclosing message does the copying.
struct FieldReader {
  std::string_view type;
  void (*copy)(const google::protobuf::Message& request,
               const google::protobuf::FieldDescriptor* field,
               OperationRequest& to);
};
struct FieldWriter {
  std::string_view type;
  void (*copy)(const ResponseFields& from, google::protobuf::Message& response,
               const google::protobuf::FieldDescriptor* field);
};

struct FieldSpec {
  std::string_view path;  // Examples are "public_key" and "derive.salt".
  // It is wiped from messages, and only its owner may read its file. Of a
  // secret message, the secret fields are wiped.
  bool secret = false;
  FieldReader read;   // A field of requests has this.
  FieldWriter write;  // A field of responses has this.
};

// This pairs a field of one message with its row.
struct BoundField {
  const FieldSpec* spec;
  const google::protobuf::FieldDescriptor* descriptor;
  std::vector<BoundField> nested;  // A field that is a message has these.
};

// Returns the fields of an operation's request or response, in the contract's
// order.
std::vector<BoundField> BindFields(const google::protobuf::Descriptor& message);

// Returns null if neither the fields nor those nested in them have this path.
const BoundField* FindField(std::span<const BoundField> fields,
                            std::string_view path);

}  // namespace isokex

#endif  // ISOKEX_PROTO_MAPPING_FIELDS_H_
