#include "service/transport/grpc_server.h"

#include <grpc/grpc.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/generic/callback_generic_service.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/security/tls_certificate_provider.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "service/handler/wire.h"
#include "service/transport/rpc_service.h"

namespace isokex {
namespace {

namespace tls = grpc::experimental;

// The least that gRPC may use for streams and for messages on their way in.
constexpr int kLeastTransportMib = 64;
constexpr int kMaxPendingCalls = 1 << 20;
constexpr int kWorkersPerReceiver = 4;
// Reflection is a synchronous service, with a thread for each stream.
constexpr int kReflectionThreads = 4;
constexpr int kHandshakeTimeoutMs = 10'000;
// A connection that is too old still finishes the largest Batch.
constexpr int kConnectionAgeGraceMs = 300'000;
constexpr int kProbeConnections = 64;
constexpr int kProbeStreams = 16;
constexpr int kProbeMessageBytes = 4096;

struct Listener {
  absl::Status Start(
      std::string_view flag, const ListenAddress& where,
      const std::shared_ptr<grpc::ServerCredentials>& credentials,
      grpc::ServerBuilder& builder) {
    if (const absl::Status free = where.CheckFree(); !free.ok()) {
      return absl::UnavailableError(absl::StrCat(flag, ": ", free.message()));
    }
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
    builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS,
                               kHandshakeTimeoutMs);
    // Keys do not compress, and a small message could inflate to gigabytes.
    builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
    builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
    int port = 0;
    builder.AddListeningPort(where.ToString(), credentials, &port);
    server = builder.BuildAndStart();
    if (server == nullptr) {
      return absl::UnavailableError(
          absl::StrCat(flag, ": cannot listen on ", where.ToString()));
    }
    address = where.ToString(port);
    server->GetHealthCheckService()->SetServingStatus(std::string(kServiceName),
                                                      true);
    return absl::OkStatus();
  }

  std::unique_ptr<grpc::Server> server;
  std::string address;
};

void SetLimits(const Options& options, grpc::ServerBuilder& builder) {
  grpc::ResourceQuota quota;
  quota.Resize(
      static_cast<size_t>(std::max(options.max_queue_mib, kLeastTransportMib))
      << 20);
  quota.SetMaxThreads(kReflectionThreads);
  builder.SetResourceQuota(quota);
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.AddChannelArgument(GRPC_ARG_MAX_ALLOWED_INCOMING_CONNECTIONS,
                             options.max_connections);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS,
                             options.max_streams);
  // gRPC's own bound on calls that no receiver has taken yet would cancel them
  // without a reason. The streams and the quota bound them already.
  builder.AddChannelArgument(GRPC_ARG_SERVER_MAX_PENDING_REQUESTS,
                             kMaxPendingCalls);
  builder.AddChannelArgument(GRPC_ARG_SERVER_MAX_PENDING_REQUESTS_HARD_LIMIT,
                             kMaxPendingCalls);
  if (options.max_connection_age_seconds > 0) {
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               options.max_connection_age_seconds * 1000);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_GRACE_MS,
                               kConnectionAgeGraceMs);
  }
}

void SetProbeLimits(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kProbeMessageBytes);
  builder.AddChannelArgument(GRPC_ARG_MAX_ALLOWED_INCOMING_CONNECTIONS,
                             kProbeConnections);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kProbeStreams);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS,
                             kHandshakeTimeoutMs);
}

}  // namespace

struct GrpcServer::State {
  absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> Credentials() const {
    if (options.tls_cert.empty()) return grpc::InsecureServerCredentials();
    ABSL_ASSIGN_OR_RETURN(
        tls::TlsServerCredentialsOptions settings,
        tls::TlsServerCredentialsOptions::Create(certificates));
    settings.set_min_tls_version(grpc_tls_version::TLS1_3);
    if (!options.tls_client_ca.empty()) {
      settings.set_root_certificate_provider(certificates);
      settings.set_cert_request_type(
          GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
    }
    return tls::TlsServerCredentials(settings);
  }

  const Options& options;
  const CallServices& services;
  std::shared_ptr<tls::InMemoryCertificateProvider> certificates;
  std::unique_ptr<RpcService> service;
  grpc::CallbackGenericService no_service;
  Listener main;
  Listener probe;
};

GrpcServer::GrpcServer(const Options& options, const CallServices& services)
    : state_(new State{options, services}) {}

GrpcServer::~GrpcServer() {
  if (state_->main.server != nullptr) Shutdown(absl::ZeroDuration());
  if (state_->probe.server != nullptr) {
    state_->probe.server->Shutdown(std::chrono::system_clock::now());
  }
}

absl::Status GrpcServer::SetTlsFiles(const TlsFiles& files) {
  auto& certificates = state_->certificates;
  if (certificates == nullptr) {
    certificates = std::make_shared<tls::InMemoryCertificateProvider>();
  }
  if (files.client_ca) {
    ABSL_RETURN_IF_ERROR(
        certificates->UpdateRoot(std::string(*files.client_ca)));
  }
  return certificates->UpdateIdentityKeyCertPair(
      std::vector<tls::IdentityKeyOrSignerCertPair>{
          {std::string(files.private_key),
           std::string(files.certificate_chain)}});
}

absl::Status GrpcServer::Start() {
  const Options& options = state_->options;
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  ABSL_ASSIGN_OR_RETURN(const auto credentials, state_->Credentials());
  grpc::ServerBuilder builder;
  SetLimits(options, builder);
  state_->service = std::make_unique<RpcService>(
      builder, state_->services, options.allowed_clients,
      1 + (options.workers / kWorkersPerReceiver));
  ABSL_RETURN_IF_ERROR(state_->main.Start("--listen", options.listen.value(),
                                          credentials, builder));
  state_->service->Start();
  if (!options.probe_listen) return absl::OkStatus();

  // gRPC gives every server the reflection plug-in, unless an option removes
  // it.
  struct WithoutPlugins : grpc::ServerBuilderOption {
    void UpdateArguments(grpc::ChannelArguments* /*arguments*/) override {}
    void UpdatePlugins(std::vector<std::unique_ptr<grpc::ServerBuilderPlugin>>*
                           plugins) override {
      plugins->clear();
    }
  };
  grpc::ServerBuilder probe_builder;
  SetProbeLimits(probe_builder);
  probe_builder.SetOption(std::make_unique<WithoutPlugins>());
  // It starts no server without a service. This one answers UNIMPLEMENTED.
  probe_builder.RegisterCallbackGenericService(&state_->no_service);
  return state_->probe.Start("--probe_listen", *options.probe_listen,
                             grpc::InsecureServerCredentials(), probe_builder);
}

const std::string& GrpcServer::address() const { return state_->main.address; }

const std::string& GrpcServer::probe_address() const {
  return state_->probe.address;
}

void GrpcServer::CancelUnreadReplies() {
  state_->service->CancelUnreadReplies();
}

void GrpcServer::ReportNotServing() {
  for (const Listener* listener : {&state_->main, &state_->probe}) {
    if (listener->server != nullptr) {
      listener->server->GetHealthCheckService()->Shutdown();
    }
  }
}

void GrpcServer::Shutdown(absl::Duration grace) {
  grpc::Server& server = *state_->main.server;
  const absl::Time deadline = absl::Now() + grace;
  const std::future<void> stopped = std::async(std::launch::async, [&] {
    server.Shutdown(absl::ToChronoTime(deadline));
  });
  // gRPC would also wait for health watchers and silent connections. They get
  // only the time that calls already on the wire need to arrive.
  constexpr absl::Duration kQuietPeriod = absl::Seconds(2);
  absl::Time last_busy = absl::Now();
  while (stopped.wait_for(std::chrono::milliseconds(10)) !=
         std::future_status::ready) {
    CancelUnreadReplies();
    if (state_->service->HasOpenCalls()) last_busy = absl::Now();
    if (absl::Now() - last_busy > kQuietPeriod) {
      grpc_server_cancel_all_calls(server.c_server());
    }
  }
  state_->service->Stop();
  state_->main.server = nullptr;
}

}  // namespace isokex
