// Parses the bytes of a call within bounds, serializes the contract's messages,
// and wipes the secrets that they hold.

#ifndef ISOKEX_PROTO_MAPPING_WIRE_H_
#define ISOKEX_PROTO_MAPPING_WIRE_H_

#include <cstddef>
#include <string_view>

#include "absl/status/status.h"
#include "core/suite.h"
#include "google/protobuf/message.h"
#include "isokex/v1/key_exchange.pb.h"
#include "proto/mapping/methods.h"  // IWYU pragma: export

namespace isokex {

inline constexpr size_t kMaxMessageBytes = size_t{4} << 20;
inline constexpr size_t kMaxBatchOperations = 1024;
// A legal Batch has about 11,000. Unknown fields take far more memory than
// bytes on the wire, so they are counted too.
inline constexpr size_t kMaxMessageFields = 65536;

// This trailing metadata holds a refusal's reason.
inline constexpr std::string_view kReasonTrailer = "isokex-reason";

// Refuses more than kMaxBatchOperations with BATCH_TOO_LARGE. Without
// `counted_all`, the number is only a lower bound.
absl::Status CheckBatchSize(size_t operations, bool counted_all = true);

// Refuses a message that would be costly to parse before parsing it.
absl::Status Parse(ByteView bytes, google::protobuf::Message& message);
SecretBytes Serialize(const google::protobuf::Message& message);

// A single call becomes a Batch of one, so that all later code has one path.
absl::Status DecodeRequest(const Method& method, ByteView bytes,
                           v1::BatchRequest& request);

// Zeroes the fields whose rows say that they are secret. Protobuf would only
// free them.
void WipeSecrets(v1::BatchRequest& request);
void WipeSecrets(v1::BatchResponse& response);

}  // namespace isokex

#endif  // ISOKEX_PROTO_MAPPING_WIRE_H_
