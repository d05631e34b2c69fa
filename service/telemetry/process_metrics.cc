#include "service/telemetry/process_metrics.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <ctime>
#include <mutex>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"

namespace isokex {
namespace {

const std::time_t kStartTime = std::time(nullptr);

// A folder of /proc that is kept open, so that it can still be read when
// connections have taken every descriptor. Thread-safe.
class OpenFolder {
 public:
  explicit OpenFolder(const char* path) : folder_(opendir(path)) {}

  size_t CountEntries() {
    if (folder_ == nullptr) return 0;
    const std::scoped_lock lock(mutex_);
    rewinddir(folder_);
    size_t count = 0;
    while (const dirent* entry = readdir(folder_)) {
      if (entry->d_name[0] != '.') ++count;
    }
    return count;
  }

 private:
  DIR* const folder_;
  std::mutex mutex_;
};

size_t Threads() {
  static OpenFolder threads("/proc/self/task");
  return threads.CountEntries();
}

}  // namespace

size_t ResidentBytes() {
  // Kept open, so that it still works when connections have taken every file.
  static const int statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  std::array<char, 128> text = {};
  const ssize_t size = pread(statm, text.data(), text.size(), 0);
  if (size <= 0) return 0;
  const std::vector<std::string_view> words =
      absl::StrSplit(std::string_view(text.data(), size), ' ');
  size_t pages = 0;
  if (words.size() < 2 || !absl::SimpleAtoi(words[1], &pages)) return 0;
  return pages * sysconf(_SC_PAGESIZE);
}

size_t OpenFiles() {
  static OpenFolder files("/proc/self/fd");
  return files.CountEntries();
}

void ScrapeProcess(Scrape& scrape) {
  timespec cpu = {};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
  scrape.Counter("process_cpu_seconds_total", "User and system CPU time.",
                 absl::ToDoubleSeconds(absl::DurationFromTimespec(cpu)));
  scrape.Gauge("process_resident_memory_bytes", "Resident memory.",
               ResidentBytes());
  scrape.Gauge("process_threads", "Threads.", Threads());
  scrape.Gauge("process_open_fds", "Open files and sockets.", OpenFiles());
  scrape.Gauge("process_start_time_seconds", "When the process started.",
               kStartTime);
}

}  // namespace isokex
