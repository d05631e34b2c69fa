// isokexd, the key-exchange server. This file reads the flags, prepares the
// process, runs a Server, and drains it on SIGTERM or SIGINT.

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/process/openssl_setup.h"
#include "service/config/flags.h"
#include "service/server.h"
#include "service/telemetry/log.h"
#include "service/transport/grpc_server.h"

namespace isokex {
namespace {

constexpr int kExitCannotStart = 1;
constexpr int kExitBadFlag = 2;
constexpr absl::Duration kReloadInterval = absl::Milliseconds(250);
// The time after the grace period for workers to end their passes, and for the
// log to be written.
constexpr int kLastSeconds = 2;

int Fail(const absl::Status& status, int exit_code) {
  std::string line(status.message());
  std::ranges::replace_if(line, absl::ascii_iscntrl, '?');
  absl::FPrintF(stderr, "isokexd: %s\n", line);
  return exit_code;
}

void DisableCoreDumps() {
  const rlimit none = {0, 0};
  setrlimit(RLIMIT_CORE, &none);
  // The limit does not stop a dump that the kernel pipes to a program.
  prctl(PR_SET_DUMPABLE, 0);
}

// A common soft limit is below --max_connections and the server's own files.
void RaiseOpenFileLimit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// glibc would raise its threshold after the first large message, and from then
// on keep their memory in each thread's heap.
void ReturnLargeBlocksToTheSystem() { mallopt(M_MMAP_THRESHOLD, 512 << 10); }

// Threads inherit the mask, so this comes before any is started.
sigset_t BlockSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// Reloads changed files until `end`, or until SIGTERM or SIGINT comes. Other
// threads serve the calls.
void ServeUntil(Server& server, const sigset_t& signals, absl::Time end) {
  for (absl::Time now = absl::Now(); now < end; now = absl::Now()) {
    const timespec wait =
        absl::ToTimespec(std::min(kReloadInterval, end - now));
    const int signal = sigtimedwait(&signals, nullptr, &wait);
    if (signal == SIGTERM || signal == SIGINT) return;
    // Operators send it to ask for a reload, which files do not need.
    if (signal == SIGHUP) server.RunKeyringCommandSoon();
    server.ReloadChangedFiles();
  }
}

// Keeps the promised time even if a peer or the log's reader holds us up. A
// later call can only shorten it.
void ExitWithin(unsigned seconds) {
  std::signal(SIGALRM, [](int) { std::_Exit(EXIT_SUCCESS); });
  const unsigned left = alarm(seconds);
  if (left != 0 && left < seconds) alarm(left);
}

int Serve(const Options& options) {
  DisableCoreDumps();
  RaiseOpenFileLimit();
  ReturnLargeBlocksToTheSystem();
  KeepSocketsOffGrpcThreadPool();
  std::signal(SIGPIPE, SIG_IGN);
  // A limit on the size of files is then a full disk to the audit log.
  std::signal(SIGXFSZ, SIG_IGN);
  const sigset_t signals = BlockSignals();
  StartLogging(options.log_format, options.log_level);

  absl::StatusOr<std::unique_ptr<Server>> started = Server::Start(options);
  if (!started.ok()) {
    StopLogging();
    return Fail(started.status(), kExitCannotStart);
  }
  Server& server = **started;
  ServeUntil(server, signals, absl::InfiniteFuture());

  server.BeginDrain();
  ServeUntil(server, signals,
             absl::Now() + absl::Seconds(options.drain_seconds));
  ExitWithin(options.grace_seconds + kLastSeconds);
  server.Shutdown();
  ExitWithin(kLastSeconds);
  Log(LogLevel::kInfo, "stopped");
  StopLogging();
  return EXIT_SUCCESS;
}

int Main(const std::vector<std::string_view>& arguments) {
  const absl::StatusOr<Invocation> invocation = ParseFlags(arguments);
  if (!invocation.ok()) return Fail(invocation.status(), kExitBadFlag);
  if (invocation->text.empty()) return Serve(invocation->options);
  absl::PrintF("%s", invocation->text);
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace isokex

int main(int argc, char** argv) {
  isokex::SetUpOpenSsl();
  return isokex::Main({argv + 1, argv + argc});
}
