#include "service/transport/grpc_server.h"

#include <grpc/grpc.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/security/tls_certificate_provider.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <deque>
#include <future>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "service/transport/health_service.h"
#include "service/transport/key_exchange_service.h"
#include "service/transport/limits.h"
#include "service/transport/memory_guard.h"
#include "service/transport/probe_port.h"
#include "service/transport/receiver.h"

namespace isokex {
namespace {

namespace tls = grpc::experimental;

// Reflection is a synchronous service, with a thread for each stream.
constexpr int kReflectionThreads = 4;

// A server on one address, with health.
struct Listener {
  void Add(RawService& service, grpc::ServerBuilder& builder) {
    builder.RegisterService(&service);
    routes.insert(routes.end(), service.routes().begin(),
                  service.routes().end());
  }

  absl::Status Start(
      std::string_view flag, const ListenAddress& where,
      const std::shared_ptr<grpc::ServerCredentials>& credentials,
      grpc::ServerBuilder& builder) {
    if (const absl::Status free = where.CheckFree(); !free.ok()) {
      return absl::UnavailableError(absl::StrCat(flag, ": ", free.message()));
    }
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    Add(health, builder);
    builder.RegisterAsyncGenericService(&unknown_methods);
    routes.push_back(UnknownMethods(unknown_methods));
    int port = 0;
    builder.AddListeningPort(where.ToString(), credentials, &port);
    server = builder.BuildAndStart();
    if (server == nullptr) {
      return absl::UnavailableError(
          absl::StrCat(flag, ": cannot listen on ", where.ToString()));
    }
    address = where.ToString(port);
    return absl::OkStatus();
  }

  HealthService health;
  grpc::AsyncGenericService unknown_methods;
  std::vector<Route> routes;
  std::unique_ptr<grpc::Server> server;
  std::string address;
};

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

  void ReactTo(MemoryGuard::Memory memory) {
    if (memory != MemoryGuard::Memory::kAmple) {
      for (Receiver& receiver : receivers) receiver.RefuseUnreadRequests();
    }
    quota.Resize(QuotaBytes(options, memory));
  }

  const Options& options;
  const CallServices& services;
  std::shared_ptr<tls::InMemoryCertificateProvider> certificates;
  grpc::ResourceQuota quota;
  std::deque<Receiver> receivers;
  KeyExchangeService service{services, options.allowed_clients, receivers};
  std::shared_ptr<ProbePort> probe_port;
  Listener main;
  Listener probe;
  std::optional<MemoryGuard> memory_guard;
};

GrpcServer::GrpcServer(const Options& options, const CallServices& services)
    : state_(new State{options, services}) {}

GrpcServer::~GrpcServer() {
  if (state_->main.server != nullptr) Shutdown(absl::ZeroDuration());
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
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  ABSL_ASSIGN_OR_RETURN(const auto credentials, state_->Credentials());
  grpc::ServerBuilder builder;
  SetLimits(options, builder);
  builder.SetResourceQuota(state_->quota.SetMaxThreads(kReflectionThreads));
  state_->main.Add(state_->service, builder);
  for (int i = 0; i < ReceiversFor(options); ++i)
    state_->receivers.emplace_back(builder.AddCompletionQueue());
  ABSL_RETURN_IF_ERROR(state_->main.Start("--listen", options.listen.value(),
                                          credentials, builder));
  for (Receiver& receiver : state_->receivers) {
    receiver.Start();
    receiver.Serve(state_->main.routes);
  }
  state_->memory_guard.emplace(
      MemoryMarks(options), [this](auto memory) { state_->ReactTo(memory); });
  return options.probe_listen ? StartProbe(*options.probe_listen)
                              : absl::OkStatus();
}

absl::Status GrpcServer::StartProbe(const ListenAddress& address) {
  // gRPC gives every server the reflection plug-in, unless an option removes
  // it.
  struct WithoutPlugins : grpc::ServerBuilderOption {
    void UpdateArguments(grpc::ChannelArguments* /*arguments*/) override {}
    void UpdatePlugins(std::vector<std::unique_ptr<grpc::ServerBuilderPlugin>>*
                           plugins) override {
      plugins->clear();
    }
  };
  grpc::ServerBuilder builder;
  SetProbeLimits(builder);
  builder.SetOption(std::make_unique<WithoutPlugins>());
  Receiver& receiver = state_->receivers.front();
  state_->probe_port =
      std::make_shared<ProbePort>(address, *receiver.queue(), builder);
  ABSL_RETURN_IF_ERROR(state_->probe.Start("--probe_listen", address,
                                           state_->probe_port, builder));
  receiver.Serve(state_->probe.routes);
  return state_->probe_port->Open();
}

const std::string& GrpcServer::address() const { return state_->main.address; }

const std::string& GrpcServer::probe_address() const {
  return state_->probe.address;
}

void GrpcServer::Sweep() {
  for (Receiver& receiver : state_->receivers) receiver.Sweep();
}

void GrpcServer::SetOverloaded(bool overloaded) {
  for (Receiver& receiver : state_->receivers)
    receiver.SetOverloaded(overloaded);
}

void GrpcServer::ReportNotServing() {
  state_->main.health.ReportNotServing();
  state_->probe.health.ReportNotServing();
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
    Sweep();
    if (state_->service.HasOpenCalls()) last_busy = absl::Now();
    if (absl::Now() - last_busy > kQuietPeriod) {
      grpc_server_cancel_all_calls(server.c_server());
    }
  }
  state_->memory_guard.reset();
  if (state_->probe.server != nullptr) {
    state_->probe_port->Close();
    state_->probe.server->Shutdown(std::chrono::system_clock::now());
  }
  for (Receiver& receiver : state_->receivers) receiver.Stop();
  state_->main.server = nullptr;
}

}  // namespace isokex
