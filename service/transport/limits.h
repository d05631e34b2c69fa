// What gRPC may hold for callers before a Call has admitted them.

#ifndef ISOKEX_SERVICE_TRANSPORT_LIMITS_H_
#define ISOKEX_SERVICE_TRANSPORT_LIMITS_H_

#include <cstddef>

#include "service/config/options.h"
#include "service/transport/memory_guard.h"

namespace grpc {
class ServerBuilder;
}  // namespace grpc

namespace isokex {

void SetLimits(const Options& options, grpc::ServerBuilder& builder);
void SetProbeLimits(grpc::ServerBuilder& builder);

int ReceiversFor(const Options& options);
MemoryGuard::Marks MemoryMarks(const Options& options);
// gRPC's quota. Beyond it, gRPC ends streams and connections of its choice.
size_t QuotaBytes(const Options& options, MemoryGuard::Memory memory);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_LIMITS_H_
