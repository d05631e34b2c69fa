#include "benchmarks/service/bench.h"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "operations/pipeline.h"
#include "proto/mapping/result.h"
#include "proto/mapping/wire.h"
#include "tests/service/support/operations.h"

namespace isokex::test {
namespace {

// Keeps the client's memory bounded if the server falls behind.
constexpr int kMaxOpenCalls = 20'000;
// On one, --max_streams would hold a flood back inside the client.
constexpr int kOpenLoopConnections = 4;

struct Cpus {
  Cpus() {
    sched_getaffinity(0, sizeof(client), &client);
    if (CPU_COUNT(&client) < 2) throw std::runtime_error("this needs two CPUs");
    while (!CPU_ISSET(server_cpu, &client)) ++server_cpu;
    CPU_CLR(server_cpu, &client);
    CPU_SET(server_cpu, &server);
    while (!CPU_ISSET(client_cpu, &client)) ++client_cpu;
    // The client's threads are yet to start, and inherit this.
    sched_setaffinity(0, sizeof(client), &client);
  }

  int server_cpu = 0;
  int client_cpu = 0;
  cpu_set_t server = {};
  cpu_set_t client = {};
};

const Cpus& SplitCpus() {
  static const Cpus cpus;
  return cpus;
}

v1::Result Required(v1::Result result) {
  if (result.has_failure())
    throw std::runtime_error(result.failure().message());
  return result;
}

class Sender {
 public:
  Sender(Bench& bench, const Load& load, int connections)
      : bench_(bench), load_(load) {
    for (int i = 1; i < connections; ++i)
      more_clients_.emplace_back(bench.server().address());
  }

  // First waits until fewer than `limit` calls are open.
  void Send(int limit) {
    {
      std::unique_lock lock(mutex_);
      answered_.wait(lock, [&] { return open_ < limit; });
      ++open_;
    }
    const size_t turn = sent_++ % (more_clients_.size() + 1);
    (turn == 0 ? bench_.client() : more_clients_[turn - 1])
        .Send(load_.path, load_.request, [this](const absl::Status& status) {
          const Reason reason = ReasonOf(status);
          const std::scoped_lock lock(mutex_);
          ++tally_.calls[reason == Reason::kUnspecified
                             ? absl::StatusCodeToString(status.code())
                             : std::string(ReasonName(reason))];
          --open_;
          answered_.notify_one();
        });
  }

  Tally Finish() {
    std::unique_lock lock(mutex_);
    answered_.wait(lock, [&] { return open_ == 0; });
    tally_.seconds = absl::ToDoubleSeconds(absl::Now() - start_);
    tally_.worker_cpu_seconds = bench_.WorkerCpuSeconds() - start_cpu_;
    return tally_;
  }

 private:
  Bench& bench_;
  const Load& load_;
  const double start_cpu_ = bench_.WorkerCpuSeconds();
  const absl::Time start_ = absl::Now();
  std::mutex mutex_;
  std::condition_variable answered_;
  int open_ = 0;
  Tally tally_;
  size_t sent_ = 0;
  std::deque<Client> more_clients_;
};

}  // namespace

Load::Load(const v1::Operation& operation)
    : path(FindMethod(operation.request_case())->path),
      request(RequestOf(operation).SerializeAsString()) {}

Load::Load(const v1::BatchRequest& batch)
    : path(PathOf("Batch")),
      request(batch.SerializeAsString()),
      operations(batch.operations_size()) {}

int Tally::Count(const std::string& outcome) const {
  return calls.contains(outcome) ? calls.at(outcome) : 0;
}

std::string Tally::ToString() const {
  return absl::StrJoin(calls, ", ", absl::PairFormatter(" "));
}

double SecondsOf(const std::function<void()>& work) {
  const absl::Time start = absl::Now();
  work();
  return absl::ToDoubleSeconds(absl::Now() - start);
}

Bench::Bench(const std::vector<std::string>& flags, bool share_cpu)
    : server_(flags, {.cpus = {share_cpu ? SplitCpus().client_cpu
                                         : SplitCpus().server_cpu}}),
      client_(server_.address()),
      engine_(Engine::Create({ParseBackend(server_.Setting("backend")).value()})
                  .value()) {}

double Bench::Megabytes(const char* status_field) const {
  return server_.Status(status_field) * 1024 / 1e6;
}

double Bench::WorkerCpuSeconds() const {
  double nanoseconds = 0;
  for (const auto& task : std::filesystem::directory_iterator(
           absl::StrCat("/proc/", server_.pid(), "/task"))) {
    if (ReadWholeFile(task.path() / "comm") == "isokex-worker\n")
      nanoseconds += std::stod(ReadWholeFile(task.path() / "schedstat"));
  }
  return nanoseconds * 1e-9;
}

v1::Operation Bench::SecretOperation(v1::Suite suite) {
  const auto generate = [&](v1::Role role) {
    return Required(client_.Run(Generate(suite, role))).generate_key_pair();
  };
  if (FindSuite(static_cast<Suite>(suite))->kind == Kind::kKeyExchange) {
    return Agree(suite, v1::ROLE_ALICE, generate(v1::ROLE_ALICE).private_key(),
                 generate(v1::ROLE_BOB).public_key());
  }
  const v1::GenerateKeyPairResponse pair = generate(kNoRole);
  if (FindSuite(static_cast<Suite>(suite))->kind == Kind::kNonInteractive) {
    return Agree(suite, kNoRole, pair.private_key(),
                 generate(kNoRole).public_key());
  }
  return Decapsulate(
      suite, pair.private_key(),
      Required(client_.Run(Encapsulate(suite, pair.public_key())))
          .encapsulate()
          .ciphertext());
}

double Bench::Latency(const v1::Operation& operation, int calls) {
  std::vector<double> seconds(calls);
  for (double& one : seconds)
    one = SecondsOf([&] { Required(client_.Run(operation)); });
  return Median(seconds);
}

Tally Bench::ClosedLoop(const Load& load, int concurrency, int calls,
                        int connections) {
  Sender sender(*this, load, connections);
  for (int i = 0; i < calls; ++i) sender.Send(concurrency);
  return sender.Finish();
}

Tally Bench::OpenLoop(const Load& load, double calls_per_second,
                      absl::Duration length,
                      const std::function<void()>& on_last_sent) {
  Sender sender(*this, load, kOpenLoopConnections);
  const absl::Time start = absl::Now();
  for (absl::Time due = start; std::max(due, absl::Now()) < start + length;
       due += absl::Seconds(1 / calls_per_second)) {
    absl::SleepFor(due - absl::Now());
    sender.Send(kMaxOpenCalls);
  }
  on_last_sent();
  return sender.Finish();
}

double Bench::CoreSeconds(const v1::Operation& operation, int count) {
  const PreparedOperation prepared = Pipeline().Prepare(ReadRequest(operation));
  const std::vector<Request> requests(count,
                                      prepared.request.value().request());
  std::vector<Response> responses(count);
  sched_setaffinity(0, sizeof(cpu_set_t), &SplitCpus().server);
  const double seconds = SecondsOf([&] { engine_.Run(requests, responses); });
  sched_setaffinity(0, sizeof(cpu_set_t), &SplitCpus().client);
  if (!responses.back().status.ok()) {
    throw std::runtime_error(responses.back().status.ToString());
  }
  return seconds;
}

}  // namespace isokex::test
