// A real isokexd, on ports of loopback that the system chooses.

#ifndef ISOKEX_TESTS_E2E_SUPPORT_SERVER_PROCESS_H_
#define ISOKEX_TESTS_E2E_SUPPORT_SERVER_PROCESS_H_

#include <sys/types.h>

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/service/support/scratch_folder.h"

namespace isokex::test {

// Whether the condition comes true within a time that no healthy run needs.
bool Eventually(const std::function<bool()>& condition);

class MetricsPage {
 public:
  explicit MetricsPage(std::string text) : text_(std::move(text)) {}

  const std::string& text() const { return text_; }
  // Over the series of this name that have all the labels, written name=value.
  double Sum(std::string_view name,
             std::initializer_list<std::string_view> labels = {}) const;

 private:
  std::string text_;
};

struct Launch {
  std::vector<std::string> variables;  // The whole environment, as NAME=value.
  std::vector<int> cpus;               // The affinity mask; empty to inherit.
  int open_files = 0;                  // The hard limit; 0 to inherit.
  // Its log goes to a full pipe that nobody reads, so the constructor cannot
  // wait for it to serve.
  bool stalled_log = false;
  // If set, standard output and error go to this descriptor, with the same
  // effect on the constructor.
  int output = -1;
};

class ServerProcess {
 public:
  // Returns when the server is serving or has exited.
  explicit ServerProcess(const std::vector<std::string>& flags = {},
                         const Launch& launch = {});
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess();

  pid_t pid() const { return pid_; }
  // A field of the line that the server logs when it is ready.
  std::string Setting(std::string_view name) const;
  std::string address() const { return Setting("listen"); }

  std::string Output() const;  // Standard output and error so far.
  bool EventuallyLogs(std::string_view text) const;
  MetricsPage Metrics() const;
  bool EventuallyCounts(
      double value, std::string_view name,
      std::initializer_list<std::string_view> labels = {}) const;
  // A number in /proc/<pid>/status, such as "VmRSS" (in KiB) or "Threads".
  double Status(std::string_view name) const;

  void Signal(int signal) const;
  bool HasExited();
  // Waits. 128 plus the signal for one that was killed; -1 if it runs on.
  int ExitCode();

 private:
  ScratchFolder folder_;
  pid_t pid_;
  std::string ready_line_;
  std::optional<int> exit_code_;
};

std::string ReadWholeFile(const std::string& path);

}  // namespace isokex::test

#endif  // ISOKEX_TESTS_E2E_SUPPORT_SERVER_PROCESS_H_
