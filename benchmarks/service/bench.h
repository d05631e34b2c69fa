// A server with one worker on one CPU, and a client on the others.

#ifndef ISOKEX_BENCHMARKS_SERVICE_BENCH_H_
#define ISOKEX_BENCHMARKS_SERVICE_BENCH_H_

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "benchmarks/timings.h"
#include "core/suite.h"
#include "isokex/v1/key_exchange.pb.h"
#include "tests/e2e/support/client.h"
#include "tests/e2e/support/server_process.h"

namespace isokex::test {

// One call, ready to be sent many times.
struct Load {
  explicit Load(const v1::Operation& operation);
  explicit Load(const v1::BatchRequest& batch);

  std::string path;
  std::string request;
  int operations = 1;
};

struct Tally {
  int Count(const std::string& outcome) const;
  std::string ToString() const;

  std::map<std::string, int> calls;  // By reason, or else by code.
  double seconds = 0;
  double worker_cpu_seconds = 0;
};

double SecondsOf(const std::function<void()>& work);

class Bench {
 public:
  // `share_cpu` puts the server on the client's CPU instead.
  explicit Bench(const std::vector<std::string>& flags = {},
                 bool share_cpu = false);

  ServerProcess& server() { return server_; }
  Client& client() { return client_; }
  double Megabytes(const char* status_field = "VmRSS") const;
  double WorkerCpuSeconds() const;

  // A request for the secret of fresh keys: Decapsulate or ComputeSharedSecret.
  v1::Operation SecretOperation(v1::Suite suite);

  // The median of single calls, one after another.
  double Latency(const v1::Operation& operation, int calls);
  // Keeps `concurrency` calls open until `calls` have been made.
  Tally ClosedLoop(const Load& load, int concurrency, int calls,
                   int connections = 1);
  // Sends at a fixed rate whatever the answers, and waits for the last of them.
  // `on_last_sent` runs before that wait.
  Tally OpenLoop(
      const Load& load, double calls_per_second, absl::Duration length,
      const std::function<void()>& on_last_sent = [] {});
  // How long the core takes for `count` copies at once, on the server's CPU.
  double CoreSeconds(const v1::Operation& operation, int count);

 private:
  ServerProcess server_;
  Client client_;
  Engine engine_;
};

}  // namespace isokex::test

#endif  // ISOKEX_BENCHMARKS_SERVICE_BENCH_H_
