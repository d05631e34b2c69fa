#include "tests/e2e/support/server_process.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "tests/e2e/support/tcp_connection.h"

namespace isokex::test {
namespace {

// In the runfiles, where Bazel starts tests and `run` targets.
constexpr const char* kBinary = "service/isokexd";

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// The end to write to. The other end stays open in the server.
int FullPipe() {
  int ends[2];
  if (pipe2(ends, O_NONBLOCK) != 0) return -1;
  while (write(ends[1], "x", 1) == 1) {
  }
  return fcntl(ends[1], F_SETFL, 0) == 0 ? ends[1] : -1;
}

pid_t Spawn(std::vector<std::string> arguments, Launch launch,
            const std::string& output_path) {
  for (const char* name : {"ASAN_OPTIONS", "LLVM_PROFILE_FILE"}) {
    if (const char* value = std::getenv(name))
      launch.variables.push_back(absl::StrCat(name, "=", value));
  }
  const std::vector<char*> argv = Pointers(arguments);
  const std::vector<char*> envp = Pointers(launch.variables);
  cpu_set_t cpus = {};
  for (const int cpu : launch.cpus) CPU_SET(cpu, &cpus);
  const pid_t pid = fork();
  if (pid < 0) throw std::runtime_error("fork failed");
  if (pid > 0) return pid;

  // A test that crashes leaves no server behind.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (!launch.cpus.empty()) sched_setaffinity(0, sizeof(cpus), &cpus);
  if (const rlim_t files = launch.open_files; files > 0) {
    const rlimit limit = {files, files};
    setrlimit(RLIMIT_NOFILE, &limit);
  }
  int output = launch.stalled_log ? FullPipe() : launch.output;
  if (output < 0) {
    output = open(output_path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  }
  if (output >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
      dup2(output, STDERR_FILENO) >= 0) {
    execve(kBinary, argv.data(), envp.data());
  }
  _exit(127);
}

}  // namespace

bool Eventually(const std::function<bool()>& condition) {
  const absl::Time deadline = absl::Now() + absl::Seconds(45);
  while (!condition()) {
    if (absl::Now() > deadline) return false;
    absl::SleepFor(absl::Milliseconds(5));
  }
  return true;
}

std::string ReadWholeFile(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  return content.str();
}

double MetricsPage::Sum(std::string_view name,
                        std::initializer_list<std::string_view> labels) const {
  double sum = 0;
  for (const std::string_view line : absl::StrSplit(text_, '\n')) {
    if (line.substr(0, line.find_first_of("{ ")) != name) continue;
    const std::string bare =
        absl::StrReplaceAll(line, {{"\"", ""}, {"{", ","}, {"}", ","}});
    if (std::ranges::all_of(labels, [&](std::string_view label) {
          return absl::StrContains(bare, absl::StrCat(",", label, ","));
        })) {
      sum += std::stod(bare.substr(bare.rfind(' ')));
    }
  }
  return sum;
}

ServerProcess::ServerProcess(const std::vector<std::string>& flags,
                             const Launch& launch) {
  std::vector<std::string> arguments = {"isokexd", "--listen=127.0.0.1:0",
                                        "--metrics_listen=127.0.0.1:0"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  pid_ = Spawn(arguments, launch, folder_.PathOf("output"));
  if (launch.stalled_log || launch.output >= 0) return;
  Eventually([&] {
    const std::string output = Output();
    for (const std::string_view line : absl::StrSplit(output, '\n')) {
      // This makes the JSON form read like the text form.
      const std::string text =
          absl::StrReplaceAll(line, {{",\"", " "}, {"\":", "="}});
      if (absl::StrContains(text, " version=\"")) ready_line_ = text;
    }
    return !ready_line_.empty() || HasExited();
  });
}

ServerProcess::~ServerProcess() {
  if (HasExited()) return;
  Signal(SIGKILL);
  ExitCode();
}

std::string ServerProcess::Setting(std::string_view name) const {
  const std::string label = absl::StrCat(" ", name, "=\"");
  const size_t found = ready_line_.find(label);
  if (found == std::string::npos) {
    throw std::runtime_error(
        absl::StrCat("the server logged no ", name, ":\n", Output()));
  }
  const size_t start = found + label.size();
  return ready_line_.substr(start, ready_line_.find('"', start) - start);
}

std::string ServerProcess::Output() const {
  return ReadWholeFile(folder_.PathOf("output"));
}

bool ServerProcess::EventuallyLogs(std::string_view text) const {
  return Eventually([&] { return absl::StrContains(Output(), text); });
}

MetricsPage ServerProcess::Metrics() const {
  const TcpConnection connection(Setting("metrics_listen"));
  connection.Send("GET /metrics HTTP/1.0\r\n\r\n");
  const std::string reply = connection.ReadToEnd();
  if (!absl::StrContains(reply, " 200 OK\r\n")) {
    throw std::runtime_error("/metrics answered: " + reply);
  }
  return MetricsPage(reply.substr(reply.find("\r\n\r\n") + 4));
}

bool ServerProcess::EventuallyCounts(
    double value, std::string_view name,
    std::initializer_list<std::string_view> labels) const {
  return Eventually([&] { return Metrics().Sum(name, labels) == value; });
}

double ServerProcess::Status(std::string_view name) const {
  const std::string status =
      ReadWholeFile(absl::StrCat("/proc/", pid_, "/status"));
  const std::string label = absl::StrCat("\n", name, ":");
  return std::stod(status.substr(status.find(label) + label.size()));
}

void ServerProcess::Signal(int signal) const {
  if (!exit_code_) kill(pid_, signal);
}

bool ServerProcess::HasExited() {
  if (int status = 0; !exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    exit_code_ =
        WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return exit_code_.has_value();
}

int ServerProcess::ExitCode() {
  Eventually([&] { return HasExited(); });
  return exit_code_.value_or(-1);
}

}  // namespace isokex::test
