#include "service/transport/limits.h"

#include <grpc/grpc.h>
#include <grpcpp/server_builder.h>

#include <algorithm>

#include "service/handler/wire.h"
#include "service/transport/receiver.h"

namespace isokex {
namespace {

constexpr size_t kMib = size_t{1} << 20;
// The server with every suite used, and room for requests on their way in.
constexpr size_t kBaseBytes = 64 * kMib;
constexpr size_t kWorkerBytes = 2 * kMib;
// What can still come in while requests are being refused.
constexpr size_t kOvershootBytes = 96 * kMib;
// gRPC's quota while memory is exhausted, and otherwise.
constexpr size_t kLeastTightQuota = 64 * kMib;
constexpr size_t kNoQuota = size_t{1} << 50;
constexpr int kWindowBytes = 256 << 10;
constexpr int kMaxPendingCalls = 1 << 20;
// The most that gRPC allows.
constexpr int kMaxRequestsPerRead = 10'000;
constexpr int kWorkersPerReceiver = 4;
constexpr int kHandshakeTimeoutMs = 10'000;
// A connection that is too old still finishes the largest Batch.
constexpr int kConnectionAgeGraceMs = 300'000;
constexpr int kProbeConnections = 64;
constexpr int kProbeStreams = 16;
constexpr int kProbeMessageBytes = 4096;

void SetCommonLimits(grpc::ServerBuilder& builder) {
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS,
                             kHandshakeTimeoutMs);
  // Keys do not compress, and a small message could inflate to gigabytes.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
}

}  // namespace

void SetLimits(const Options& options, grpc::ServerBuilder& builder) {
  SetCommonLimits(builder);
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.AddChannelArgument(GRPC_ARG_MAX_ALLOWED_INCOMING_CONNECTIONS,
                             options.max_connections);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS,
                             options.max_streams);
  // gRPC's own bound on calls that no receiver has taken yet would cancel them
  // without a reason. A receiver takes them before it reads more.
  builder.AddChannelArgument(GRPC_ARG_SERVER_MAX_PENDING_REQUESTS,
                             kMaxPendingCalls);
  builder.AddChannelArgument(GRPC_ARG_SERVER_MAX_PENDING_REQUESTS_HARD_LIMIT,
                             kMaxPendingCalls);
  // Beyond this many, gRPC would go on reading on another thread.
  builder.AddChannelArgument("grpc.http2.max_requests_per_read",
                             kMaxRequestsPerRead);
  // This would count answered calls against --max_streams until they are freed,
  // and refuse a client that keeps to the limit.
  builder.AddChannelArgument("grpc.http.overload_protection", 0);
  // gRPC would widen the windows until whole messages came unasked, faster than
  // they can be refused.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES,
                             kWindowBytes);
  if (options.max_connection_age_seconds > 0) {
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               options.max_connection_age_seconds * 1000);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_GRACE_MS,
                               kConnectionAgeGraceMs);
  }
}

void SetProbeLimits(grpc::ServerBuilder& builder) {
  SetCommonLimits(builder);
  builder.SetMaxReceiveMessageSize(kProbeMessageBytes);
  builder.AddChannelArgument(GRPC_ARG_MAX_ALLOWED_INCOMING_CONNECTIONS,
                             kProbeConnections);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kProbeStreams);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS,
                             kHandshakeTimeoutMs);
}

int ReceiversFor(const Options& options) {
  return 1 + (options.workers / kWorkersPerReceiver);
}

MemoryGuard::Marks MemoryMarks(const Options& options) {
  const size_t is_short = kBaseBytes + (options.max_queue_mib * kMib) +
                          (options.workers * kWorkerBytes);
  return {is_short, is_short + kOvershootBytes +
                        (ReceiversFor(options) * kRequestsReadWhenShort *
                         kMaxMessageBytes)};
}

size_t QuotaBytes(const Options& options, MemoryGuard::Memory memory) {
  return memory == MemoryGuard::Memory::kExhausted
             ? std::max(options.max_queue_mib * kMib, kLeastTightQuota)
             : kNoQuota;
}

}  // namespace isokex
