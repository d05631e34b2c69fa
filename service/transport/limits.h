// These bounds on connections, streams, messages and memory apply before a
// request reaches a queue. docs/operations.md lists them for operators.

#ifndef ISOKEX_SERVICE_TRANSPORT_LIMITS_H_
#define ISOKEX_SERVICE_TRANSPORT_LIMITS_H_

#include <cstddef>

#include "service/config/options.h"
#include "service/transport/memory_guard.h"

namespace grpc {
class ServerBuilder;
}  // namespace grpc

namespace isokex {

// This bounds all the headers of one call together.
inline constexpr int kMaxHeaderBytes = 16 << 10;

// The first is for --listen, and the second for --probe_listen.
void SetLimits(const Options& options, grpc::ServerBuilder& builder);
void SetProbeLimits(grpc::ServerBuilder& builder);

// Returns how many connections gRPC accepts beyond --max_connections, so that a
// newcomer can show whose it is. It is 0 unless callers share the connections.
int SpareConnections(const Options& options);
int ReceiverCount(const Options& options);
// `memory_limit` is that of the process, in bytes.
MemoryGuard::Marks MemoryMarks(const Options& options, size_t memory_limit);
// Returns gRPC's quota, beyond which gRPC ends streams and connections of its
// choice.
size_t QuotaBytes(const Options& options, size_t memory_limit, bool exhausted);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_LIMITS_H_
