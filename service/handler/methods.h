// The RPCs of the contract. Each is bound, once and by name, to the core's
// operation and to the rows of its fields, so that no other code lists them.

#ifndef ISOKEX_SERVICE_HANDLER_METHODS_H_
#define ISOKEX_SERVICE_HANDLER_METHODS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/suite.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "isokex/v1/key_exchange.pb.h"
#include "service/handler/fields.h"

namespace isokex {

inline constexpr std::string_view kServiceName = "isokex.v1.KeyExchangeService";

// The RPCs that are the service's own. Any other is an operation of the core.
inline constexpr std::string_view kListSuitesRpc = "ListSuites";
inline constexpr std::string_view kBatchRpc = "Batch";
inline constexpr std::string_view kSealPrivateKeyRpc = "SealPrivateKey";

struct Method {
  enum class Shape { kListSuites, kSingle, kBatch };

  // An operation's request or response.
  struct Payload {
    // The field of Operation or Result that holds it.
    const google::protobuf::FieldDescriptor* slot = nullptr;
    std::vector<BoundField> fields;
  };

  std::string_view name;  // Such as "GenerateKeyPair".
  std::string path;       // As gRPC spells it.
  Shape shape;
  std::string_view summary;  // One sentence from the contract.

  // The rest is set only for kSingle.
  v1::Operation::RequestCase rpc = v1::Operation::REQUEST_NOT_SET;
  // The operation that the core checks a request as.
  Operation operation = {};
  // True for SealPrivateKey, which the service answers without a worker.
  bool only_seals = false;
  bool returns_private_key = false;
  // It takes or returns a private key, or makes one for its own use.
  bool involves_private_key = false;
  // Its response says whether a key is valid, so an invalid key is no failure.
  bool returns_verdict = false;
  Payload request;
  Payload response;
};

// In the contract's order.
std::span<const Method> AllMethods();
// Null for REQUEST_NOT_SET.
const Method* FindMethod(v1::Operation::RequestCase rpc);
// Null for a failure, and for RESPONSE_NOT_SET.
const Method* FindMethod(v1::Result::ResponseCase response);
// Null if no RPC has this name.
const Method* FindMethod(std::string_view name);

// The message inside the oneof, which must be set.
const google::protobuf::Message& RequestOf(const v1::Operation& operation);
const google::protobuf::Message& ResponseOf(const v1::Result& result);
// These select the oneof's case for a method of shape kSingle.
google::protobuf::Message& MutableRequest(const Method& method,
                                          v1::Operation& operation);
google::protobuf::Message& MutableResponse(const Method& method,
                                           v1::Result& result);

// Checks nothing. The fields are all unset if the operation's request is.
RequestFields ReadRequest(const v1::Operation& operation);
// Fills whichever fields the method's response has.
void WriteResponse(const Method& method, const ResponseFields& from,
                   v1::Result& result);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_HANDLER_METHODS_H_
