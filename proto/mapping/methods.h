// Each RPC of the contract is bound here, once and by name, to the core's
// operation and to the rows of its fields, so that no other code lists them.

#ifndef ISOKEX_PROTO_MAPPING_METHODS_H_
#define ISOKEX_PROTO_MAPPING_METHODS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/engine/operations.h"
#include "core/suite.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "isokex/v1/key_exchange.pb.h"
#include "proto/mapping/fields.h"

namespace isokex {

inline constexpr std::string_view kServiceName = "isokex.v1.KeyExchangeService";

// Any RPC but these two is an operation.
inline constexpr std::string_view kListSuitesRpc = "ListSuites";
inline constexpr std::string_view kBatchRpc = "Batch";

struct Method {
  enum class Shape { kListSuites, kSingle, kBatch };

  // This is an operation's request or response.
  struct Payload {
    // This field of Operation or Result holds it.
    const google::protobuf::FieldDescriptor* slot = nullptr;
    std::vector<BoundField> fields;
  };

  std::string_view name;  // An example is "GenerateKeyPair".
  std::string path;       // gRPC calls the method by this.
  Shape shape;
  std::string_view summary;  // This is one sentence from the contract.

  // The rest is set only for kSingle.
  v1::Operation::RequestCase rpc = v1::Operation::REQUEST_NOT_SET;
  const OperationSpec* spec = nullptr;
  Payload request;
  Payload response;
};

// They come in the contract's order.
std::span<const Method> AllMethods();
// Returns null for REQUEST_NOT_SET.
const Method* FindMethod(v1::Operation::RequestCase rpc);
// Returns null for a failure, and for RESPONSE_NOT_SET.
const Method* FindMethod(v1::Result::ResponseCase response);
// Returns null if no RPC has this name.
const Method* FindMethod(std::string_view name);

// Returns the message inside the oneof, which must be set.
const google::protobuf::Message& RequestOf(const v1::Operation& operation);
const google::protobuf::Message& ResponseOf(const v1::Result& result);
// These select the oneof's case for a method of shape kSingle.
google::protobuf::Message& MutableRequest(const Method& method,
                                          v1::Operation& operation);
google::protobuf::Message& MutableResponse(const Method& method,
                                           v1::Result& result);

// Checks nothing. The result points into the message, and names no operation if
// the message's request is unset.
OperationRequest ReadRequest(const v1::Operation& operation);
// Fills whichever fields the method's response has.
void WriteResponse(const Method& method, const ResponseFields& from,
                   v1::Result& result);

}  // namespace isokex

#endif  // ISOKEX_PROTO_MAPPING_METHODS_H_
