#include "base/files/text_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "base/errors.h"

namespace isokex {
namespace {

absl::Status FailureTo(std::string_view verb) {
  return BadInput("cannot ", verb,
                  " the file: ", std::generic_category().message(errno));
}

int Open(const std::string& path, FileTypes types) {
  if (types == FileTypes::kRegularOnly) {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    return open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  }
  return path == "-" ? dup(STDIN_FILENO)
                     : open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

// Whether the path leads to descriptor 0, as /dev/stdin and /dev/fd/0 do. Its
// inode cannot tell, since a redirected file also has a name of its own.
bool NamesStandardInput(std::filesystem::path path) {
  if (path == "-") return true;
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks && !error; ++links) {
    const std::filesystem::path folder = ("." / path).parent_path();
    if (path.filename() == "0" &&
        (std::filesystem::equivalent(folder, "/proc/self/fd", error) ||
         std::filesystem::equivalent(folder, "/proc/thread-self/fd", error))) {
      return true;
    }
    path = folder / std::filesystem::read_symlink(path, error);
  }
  return false;
}

}  // namespace

absl::StatusOr<SecretBytes> ReadStartOfFile(const std::string& path,
                                            size_t max_bytes, FileTypes types) {
  const int file = Open(path, types);
  if (file < 0) return FailureTo("open");
  const absl::Cleanup close_file = [file] { close(file); };

  if (types == FileTypes::kRegularOnly) {
    struct stat info = {};
    if (fstat(file, &info) != 0) return FailureTo("read");
    if (!S_ISREG(info.st_mode)) return BadInput("not a regular file");
  }

  // Pipes and the files under /proc do not tell their size, so read to the end.
  SecretBytes content;
  while (content.size() <= max_bytes) {
    const size_t size = content.size();
    const size_t chunk = std::clamp<size_t>(size, 4 << 10, 64 << 10);
    content.resize(size + chunk);
    const ssize_t count = TEMP_FAILURE_RETRY(read(file, &content[size], chunk));
    if (count < 0) return FailureTo("read");
    content.resize(size + count);
    if (count == 0) break;
  }
  return content;
}

absl::StatusOr<SecretBytes> ReadFile(const std::string& path, size_t max_bytes,
                                     FileTypes types) {
  ABSL_ASSIGN_OR_RETURN(SecretBytes content,
                        ReadStartOfFile(path, max_bytes, types));
  if (content.size() > max_bytes) return FileTooLarge(max_bytes);
  return content;
}

absl::Status FileTooLarge(size_t max_bytes) {
  return BadInput("the file is larger than the limit of ", max_bytes >> 10,
                  " KiB");
}

absl::StatusOr<SecretBytes> ReadSmallFile(const std::string& path) {
  absl::StatusOr<SecretBytes> content =
      ReadFile(path, kMaxFileBytes, FileTypes::kRegularOnly);
  if (content.ok()) return content;
  // A keyring or PEM that was given in place of its path has white space in it.
  const bool may_be_secret = path.find_first_of(" \t\n") != std::string::npos &&
                             access(path.c_str(), F_OK) != 0;
  return may_be_secret ? content.status() : About(path, content.status());
}

absl::Status CheckNoStreamIsReadTwice(std::span<const std::string> paths) {
  std::set<std::pair<dev_t, ino_t>> streams;
  for (const std::string& path : paths) {
    struct stat info = {};
    if (NamesStandardInput(path)) {
      fstat(STDIN_FILENO, &info);
    } else if (stat(path.c_str(), &info) != 0 || !S_ISFIFO(info.st_mode)) {
      continue;
    }
    if (!streams.emplace(info.st_dev, info.st_ino).second) {
      return BadInput(
          "only one file can come from standard input or from the same pipe, "
          "which can be read only once");
    }
  }
  return absl::OkStatus();
}

}  // namespace isokex
