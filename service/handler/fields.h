// The table of the fields that operations take and return. A name means the
// same in every message of the contract, so one row serves all RPCs. It says
// where the value goes or comes from, whether it is secret, and how the isokex
// command takes or prints it. A field without a row fails the build.

#ifndef ISOKEX_SERVICE_HANDLER_FIELDS_H_
#define ISOKEX_SERVICE_HANDLER_FIELDS_H_

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/suite.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "isokex/v1/key_exchange.pb.h"

namespace isokex {

// The core's Request, and the fields that the service itself acts on. All of it
// points into the message that it was read from.
struct RequestFields : Request {
  // Null where the RPC has no such field.
  const v1::PrivateKey* given_key = nullptr;
  // Null also if the caller left it unset.
  const v1::KeyDerivation* derive = nullptr;
  bool seal = false;  // The reply is to hold a sealed key.
  uint32_t ttl_seconds = 0;
};

// What a response message is filled from.
struct ResponseFields {
  const Response& response;
  bool sealed;  // The response's private key has been sealed.
};

// How the command takes a field of a request.
struct CommandInput {
  enum class Source : uint8_t {
    kNone,
    // From --suite and --role, which are checked against each other.
    kSuite,
    kRole,
    // From a flag.
    kSwitch,
    kNumber,
    kChoice,  // The name of one of the enum's values.
    kHex,
    kText,
    kPrivateKeyFile,
    // From a file that an operand names, with the length that the suite gives.
    kPublicKeyOperand,
    kPeerKeyOperand,
    kCiphertextOperand,
    // From a file that an operand names, whose bytes are taken as they are.
    kMessageOperand,
  };

  Source source = Source::kNone;
  std::string_view flag;         // Empty for an operand.
  std::string_view placeholder;  // Its value in the help; empty for a switch.
  std::string_view help;
};

// The flag that sends a field of a response to a file, not to the screen.
struct CommandOutput {
  std::string_view flag;
  std::string_view help;
  bool required = false;  // The field is never printed.
};

// A function that copies a field out of a request or into a response, and the
// field's type in the contract. Without a function, the row of the enclosing
// message does the copying.
struct FieldReader {
  std::string_view type;
  void (*copy)(const google::protobuf::Message& request,
               const google::protobuf::FieldDescriptor* field,
               RequestFields& to);
  // The member that it leaves pointing into the message, if any.
  ByteView Request::* view = nullptr;
};
struct FieldWriter {
  std::string_view type;
  void (*copy)(const ResponseFields& from, google::protobuf::Message& response,
               const google::protobuf::FieldDescriptor* field);
};

struct FieldSpec {
  std::string_view path;  // Such as "public_key" or "derive.salt".
  // It is wiped from messages, and only its owner may read its file. Of a
  // secret message, the secret fields are wiped.
  bool secret = false;
  FieldReader read;    // For a field of requests.
  FieldWriter write;   // For a field of responses.
  CommandInput input;  // For a field of requests.
  CommandOutput output;
};

// In the order in which the command's help lists their flags.
std::span<const FieldSpec> AllFields();

// A field of one message, with its row.
struct BoundField {
  const FieldSpec* spec;
  const google::protobuf::FieldDescriptor* descriptor;
  std::vector<BoundField> nested;  // The fields of a field that is a message.
};

// The fields of an operation's request or response, in the contract's order.
std::vector<BoundField> BindFields(const google::protobuf::Descriptor& message);

// Null if neither the fields nor those nested in them have this path.
const BoundField* FindField(std::span<const BoundField> fields,
                            std::string_view path);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_HANDLER_FIELDS_H_
