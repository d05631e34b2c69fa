#include "service/transport/grpc_server.h"

#include <grpc/grpc.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/security/tls_certificate_provider.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <future>
#include <optional>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "base/errors.h"
#include "base/process/cgroup.h"
#include "service/transport/call_gate.h"
#include "service/transport/connection_admission.h"
#include "service/transport/connection_shares.h"
#include "service/transport/health_service.h"
#include "service/transport/identity.h"
#include "service/transport/key_exchange_service.h"
#include "service/transport/limits.h"
#include "service/transport/memory_guard.h"
#include "service/transport/probe_port.h"
#include "service/transport/receiver.h"
#include "service/transport/reflection.h"

namespace isokex {
namespace {

namespace tls = grpc::experimental;

// At shutdown, the time that calls already on the wire get to arrive.
constexpr absl::Duration kQuietPeriod = absl::Seconds(2);
constexpr absl::Duration kCatchUpTime = absl::Seconds(1);

class ReflectionStream final : public Rpc::Responder {
 public:
  explicit ReflectionStream(Rpc& rpc) : rpc_(rpc) {}

  bool takes_many_requests() const override { return true; }
  void OnRequest(ByteView request) override {
    absl::StatusOr<SecretBytes> answer = AnswerReflection(request);
    if (answer.ok()) {
      rpc_.Write(*std::move(answer));
    } else {
      rpc_.Finish(answer.status());
    }
  }

 private:
  Rpc& rpc_;
};

// One gRPC server on one address.
struct Listener {
  absl::Status Start(
      const ListenAddress& where,
      const std::shared_ptr<grpc::ServerCredentials>& credentials,
      grpc::ServerBuilder& builder) {
    ABSL_RETURN_IF_ERROR(where.CheckFree());
    builder.RegisterAsyncGenericService(&calls.service);
    builder.AddListeningPort(where.ToString(), credentials, &port);
    server = builder.BuildAndStart();
    if (server == nullptr) {
      return absl::UnavailableError("cannot listen on " + where.ToString());
    }
    address = where.ToString(port);
    return absl::OkStatus();
  }

  Rpc::Source calls;
  std::unique_ptr<grpc::Server> server;
  int port = 0;
  std::string address;
};

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> MakeCredentials(
    const Options& options,
    const std::shared_ptr<tls::InMemoryCertificateProvider>& certificates,
    const CallServices& services, ConnectionShares* connections,
    const std::shared_ptr<CallGate>& gate) {
  if (options.tls_cert.empty())
    return std::make_shared<PlaintextCredentials>(*gate);
  ABSL_ASSIGN_OR_RETURN(tls::TlsServerCredentialsOptions settings,
                        tls::TlsServerCredentialsOptions::Create(certificates));
  settings.set_min_tls_version(grpc_tls_version::TLS1_3);
  if (!options.tls_client_ca.empty()) {
    settings.set_root_certificate_provider(certificates);
    settings.set_cert_request_type(
        options.takes_tokens()
            ? GRPC_SSL_REQUEST_CLIENT_CERTIFICATE_AND_VERIFY
            : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  if (connections != nullptr) {
    settings.set_certificate_verifier(
        MakeConnectionAdmission(services, *connections));
  }
  auto credentials = tls::TlsServerCredentials(settings);
  credentials->SetAuthMetadataProcessor(gate);
  return credentials;
}

}  // namespace

void KeepSocketsOffGrpcThreadPool() {
  setenv("GRPC_EXPERIMENTS", "-event_engine_listener", /*replace=*/0);
}

// Members are destroyed from the last to the first, so each may use those above
// it.
struct GrpcServer::State {
  absl::Status StartMain() {
    ABSL_ASSIGN_OR_RETURN(const auto credentials,
                          MakeCredentials(options, certificates, services,
                                          connections.get(), gate));
    grpc::ServerBuilder builder;
    SetLimits(options, builder);
    builder.SetResourceQuota(quota);
    for (int i = 0; i < ReceiverCount(options); ++i) {
      queues.push_back(builder.AddCompletionQueue());
    }
    main.calls.route = [this](Rpc& rpc) -> std::unique_ptr<Rpc::Responder> {
      if (auto responder = key_exchange.Route(rpc)) return responder;
      if (connections != nullptr) {
        connections->Note(rpc.context().peer(), Identify(rpc, services).share);
      }
      if (IsReflectionPath(rpc.context().method())) {
        return std::make_unique<ReflectionStream>(rpc);
      }
      return health.Route(rpc);
    };
    ABSL_RETURN_IF_ERROR(
        main.Start(options.listen.value(), credentials, builder));
    if (connections != nullptr) connections->SetPort(main.port);
    return absl::OkStatus();
  }

  absl::Status StartProbe(const ListenAddress& address) {
    grpc::ServerBuilder builder;
    SetProbeLimits(builder);
    probe_port = std::make_shared<ProbePort>(address, *queues.front(), builder);
    probe.calls.route = [this](Rpc& rpc) { return health.Route(rpc); };
    ABSL_RETURN_IF_ERROR(probe.Start(address, probe_port, builder));
    return probe_port->Open();
  }

  const Options& options;
  const CallServices& services;
  std::unique_ptr<ConnectionShares> connections =
      SpareConnections(options) > 0
          ? std::make_unique<ConnectionShares>(options.max_connections)
          : nullptr;
  KeyExchangeService key_exchange{services, connections.get()};
  HealthService health;
  std::shared_ptr<CallGate> gate = std::make_shared<CallGate>();
  std::shared_ptr<tls::InMemoryCertificateProvider> certificates =
      std::make_shared<tls::InMemoryCertificateProvider>();
  grpc::ResourceQuota quota;
  size_t memory_limit = CgroupMemoryLimit().value_or(SIZE_MAX);
  MemoryGuard memory{
      MemoryMarks(options, memory_limit), [this](bool exhausted) {
        quota.Resize(QuotaBytes(options, memory_limit, exhausted));
      }};
  std::vector<std::unique_ptr<grpc::ServerCompletionQueue>> queues;
  std::shared_ptr<ProbePort> probe_port;
  Listener main;
  Listener probe;
  std::deque<Receiver> receivers;
};

GrpcServer::GrpcServer(const Options& options, const CallServices& services)
    : state_(new State{options, services}) {}

GrpcServer::~GrpcServer() {
  if (!state_->receivers.empty()) Shutdown(absl::ZeroDuration());
}

absl::Status GrpcServer::SetTlsFiles(const TlsFiles& files) {
  tls::InMemoryCertificateProvider& certificates = *state_->certificates;
  if (files.client_ca) {
    ABSL_RETURN_IF_ERROR(
        certificates.UpdateRoot(std::string(*files.client_ca)));
  }
  return certificates.UpdateIdentityKeyCertPair(
      std::vector<tls::IdentityKeyOrSignerCertPair>{
          {std::string(files.private_key),
           std::string(files.certificate_chain)}});
}

absl::Status GrpcServer::Start() {
  State& state = *state_;
  ABSL_RETURN_IF_ERROR(About("--listen", state.StartMain()));
  const std::optional<ListenAddress>& address = state.options.probe_listen;
  const absl::Status probe =
      address ? state.StartProbe(*address) : absl::OkStatus();
  // Even if the probe has failed, since Shutdown needs the receivers.
  for (const auto& queue : state.queues) {
    std::vector sources = {&state.main.calls};
    if (state.probe.server != nullptr && queue == state.queues.front()) {
      sources.push_back(&state.probe.calls);
    }
    Receiver& receiver = state.receivers.emplace_back(*queue, state.memory,
                                                      state.services.scheduler);
    if (absl::Status started = receiver.Start(sources); !started.ok()) {
      state.receivers.pop_back();
      return started;
    }
  }
  return About("--probe_listen", probe);
}

const std::string& GrpcServer::address() const { return state_->main.address; }

const std::string& GrpcServer::probe_address() const {
  return state_->probe.address;
}

void GrpcServer::ReportNotServing() { state_->health.ReportNotServing(); }

void GrpcServer::Shutdown(absl::Duration grace) {
  State& state = *state_;
  const absl::Time deadline = absl::Now() + grace;
  // gRPC's shutdown cancels the calls that have passed the gate and that no
  // receiver has taken yet, so none may be left, even with no grace period.
  state.gate->Close();
  const absl::Time caught_up_by =
      std::max(deadline, absl::Now() + kCatchUpTime);
  for (Receiver& receiver : state.receivers) receiver.CatchUp(caught_up_by);
  const std::future<void> stopped = std::async(std::launch::async, [&] {
    state.main.server->Shutdown(absl::ToChronoTime(deadline));
  });
  // gRPC would spend the whole grace period on health watches and on calls that
  // send no request, so those are cancelled once nothing else is left.
  absl::Time last_busy = absl::Now();
  while (stopped.wait_for(std::chrono::milliseconds(10)) !=
         std::future_status::ready) {
    if (state.key_exchange.HasOpenCalls()) last_busy = absl::Now();
    if (absl::Now() - last_busy > kQuietPeriod) {
      grpc_server_cancel_all_calls(state.main.server->c_server());
    }
  }
  if (state.probe.server != nullptr) {
    state.probe_port->Close();
    state.probe.server->Shutdown(std::chrono::system_clock::now());
  }
  state.receivers.clear();
  // The queues are empty, since a receiver outlives the last of its calls.
  for (const auto& queue : state.queues) queue->Shutdown();
}

}  // namespace isokex
