// Between the bytes of a call and the contract's messages. A single call is
// treated as a Batch of one, so that everything after this has one path.

#ifndef ISOKEX_SERVICE_HANDLER_WIRE_H_
#define ISOKEX_SERVICE_HANDLER_WIRE_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "core/suite.h"
#include "google/protobuf/message.h"
#include "isokex/v1/key_exchange.pb.h"

namespace isokex {

inline constexpr size_t kMaxMessageBytes = size_t{4} << 20;
inline constexpr size_t kMaxBatchOperations = 1024;
// A legal Batch has about 11,000. Unknown fields take far more memory than
// bytes on the wire, so they are counted too.
inline constexpr size_t kMaxMessageFields = 65536;

inline constexpr std::string_view kServiceName = "isokex.v1.KeyExchangeService";
// The trailing metadata that holds a refusal's reason.
inline constexpr std::string_view kReasonTrailer = "isokex-reason";

struct Method {
  enum class Shape { kListSuites, kSingle, kBatch };

  std::string_view name;  // Such as "GenerateKeyPair".
  std::string path;       // As gRPC spells it.
  Shape shape;
  // For kSingle, its field's number in both Operation and Result.
  v1::Operation::RequestCase rpc;
};

// Every RPC of the contract.
std::span<const Method> AllMethods();
// Null for REQUEST_NOT_SET.
const Method* FindMethod(v1::Operation::RequestCase rpc);

absl::Status CheckBatchSize(size_t operations, bool counted_all = true);

// Refuses a message that would be costly to parse before parsing it.
absl::Status Parse(ByteView bytes, google::protobuf::Message& message);
SecretBytes Serialize(const google::protobuf::Message& message);

absl::Status DecodeRequest(const Method& method, ByteView bytes,
                           v1::BatchRequest& request);

// The message inside the oneof, which must be set.
const google::protobuf::Message& RequestOf(const v1::Operation& operation);
const google::protobuf::Message& ResponseOf(const v1::Result& result);
// Selects the oneof's case for a method of shape kSingle.
google::protobuf::Message& MutableResponse(const Method& method,
                                           v1::Result& result);

// Zeroes raw private keys and shared secrets, which protobuf would only free.
void WipeSecrets(v1::BatchRequest& request);
void WipeSecrets(v1::BatchResponse& response);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_HANDLER_WIRE_H_
