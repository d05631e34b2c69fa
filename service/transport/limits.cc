#include "service/transport/limits.h"

#include <grpc/grpc.h>
#include <grpcpp/server_builder.h>

#include <algorithm>

#include "proto/mapping/wire.h"
#include "service/scheduler/unread_requests.h"

namespace isokex {
namespace {

constexpr size_t kMib = size_t{1} << 20;
// The server with every suite used, and room for requests on their way in.
constexpr size_t kBaseBytes = 64 * kMib;
constexpr size_t kWorkerBytes = 2 * kMib;
// What can still come in between a shortage of memory and the refusals.
constexpr size_t kOvershootBytes = 96 * kMib;
// gRPC's quota is at least this while memory is exhausted.
constexpr size_t kMinQuotaBytes = 64 * kMib;
// At other times, the quota is too large to matter.
constexpr size_t kNoQuota = size_t{1} << 50;
constexpr int kWindowBytes = 256 << 10;
constexpr int kMaxPendingCalls = 1 << 20;
constexpr int kMaxRequestsPerRead = 10'000;  // The most that gRPC allows.
constexpr int kWorkersPerReceiver = 4;
constexpr int kHandshakeTimeoutMs = 10'000;
// Long enough for a connection that is too old to finish the largest Batch.
constexpr int kConnectionAgeGraceMs = 300'000;
constexpr int kSpareConnections = 32;
// A client that keeps pinging more often than this is disconnected.
constexpr int kMinPingIntervalMs = 1000;
constexpr int kProbeConnections = 64;
constexpr int kProbeStreams = 16;
constexpr int kProbeMessageBytes = 4096;

void SetCommonLimits(grpc::ServerBuilder& builder) {
  // Otherwise a second server could bind the same port without an error.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS,
                             kHandshakeTimeoutMs);
  // gRPC would allow a ping every 5 minutes, and every 2 hours between calls.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(
      GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
      kMinPingIntervalMs);
  // gRPC refuses a growing share of the calls between these two sizes.
  builder.AddChannelArgument(GRPC_ARG_MAX_METADATA_SIZE, kMaxHeaderBytes / 2);
  builder.AddChannelArgument(GRPC_ARG_ABSOLUTE_MAX_METADATA_SIZE,
                             kMaxHeaderBytes);
  // Keys do not compress, and a small message could inflate to gigabytes.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
}

}  // namespace

void SetLimits(const Options& options, grpc::ServerBuilder& builder) {
  SetCommonLimits(builder);
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.AddChannelArgument(
      GRPC_ARG_MAX_ALLOWED_INCOMING_CONNECTIONS,
      options.max_connections + SpareConnections(options));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS,
                             options.max_streams);
  // One read can hold more calls than gRPC lets wait by default, and it would
  // cancel the rest without a reason. A receiver takes all before it reads on.
  builder.AddChannelArgument(GRPC_ARG_SERVER_MAX_PENDING_REQUESTS,
                             kMaxPendingCalls);
  builder.AddChannelArgument(GRPC_ARG_SERVER_MAX_PENDING_REQUESTS_HARD_LIMIT,
                             kMaxPendingCalls);
  // gRPC's headers name neither of these. docs/architecture.md ("The
  // transport") says what happens without them.
  builder.AddChannelArgument("grpc.http2.max_requests_per_read",
                             kMaxRequestsPerRead);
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

int SpareConnections(const Options& options) {
  const bool shared = options.checks_callers() && !options.tls_cert.empty() &&
                      !options.listen.value().is_unix();
  return shared ? kSpareConnections : 0;
}

int ReceiverCount(const Options& options) {
  return 1 + (options.workers / kWorkersPerReceiver);
}

MemoryGuard::Marks MemoryMarks(const Options& options, size_t memory_limit) {
  const size_t is_short = kBaseBytes + (options.max_queue_mib * kMib) +
                          (options.workers * kWorkerBytes);
  return {is_short,
          is_short + kOvershootBytes +
              (ReceiverCount(options) * kSparedSlowRequests * kMaxMessageBytes),
          memory_limit};
}

size_t QuotaBytes(const Options& options, size_t memory_limit, bool exhausted) {
  if (!exhausted) return kNoQuota;
  return std::min(std::max(options.max_queue_mib * kMib, kMinQuotaBytes),
                  memory_limit / 4);
}

}  // namespace isokex
