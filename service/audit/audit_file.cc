#include "service/audit/audit_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <mutex>
#include <tuple>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "base/files/write_file.h"
#include "service/telemetry/log.h"

namespace isokex {
namespace {

constexpr std::string_view kStandardOutput = "/dev/stdout";

bool IsOpenAs(const struct stat& file, int descriptor) {
  struct stat held = {};
  return fstat(descriptor, &held) == 0 && file.st_dev == held.st_dev &&
         file.st_ino == held.st_ino;
}

bool SharesStandardError(int descriptor) {
  struct stat held = {};
  // One terminal has several names, such as /dev/tty.
  return (fstat(descriptor, &held) == 0 && IsOpenAs(held, STDERR_FILENO)) ||
         (isatty(descriptor) == 1 && isatty(STDERR_FILENO) == 1);
}

// A shell's ">" gives a writer an offset of its own, at which it would
// overwrite the other writer's lines.
void WriteOnlyAtTheEnd(int descriptor) {
  fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_APPEND);
}

// Returns as many whole lines as a pipe takes in one piece, and at least one.
std::string_view FirstPiece(std::string_view lines) {
  size_t end = lines.rfind('\n', PIPE_BUF - 1);
  if (end == std::string_view::npos) end = lines.find('\n');
  return end == std::string_view::npos ? lines : lines.substr(0, end + 1);
}

}  // namespace

AuditFile::~AuditFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::Status AuditFile::FollowPath() {
  struct stat named = {};
  if (path_ == kStandardOutput) {
    if (descriptor_ >= 0) return absl::OkStatus();
    // It could not be opened by name if it is a socket, or another user's pipe.
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else {
    if (stat(path_.c_str(), &named) == 0 && IsOpenAs(named, descriptor_)) {
      return absl::OkStatus();
    }
    // Closing comes first, since connections may hold every other descriptor.
    if (descriptor_ >= 0) close(descriptor_);
    // Without O_NONBLOCK, opening a named pipe would wait for its reader.
    descriptor_ =
        open(path_.c_str(),
             O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK,
             S_IRUSR | S_IWUSR | S_IRGRP);
  }
  if (descriptor_ < 0) {
    if (errno == ENXIO && S_ISFIFO(named.st_mode)) {
      return absl::UnavailableError("the pipe has no reader");
    }
    return absl::FailedPreconditionError(
        absl::ErrnoToStatus(errno, "cannot be opened").message());
  }
  whole_size_ = 0;
  stream_ends_mid_line_ = false;
  shares_standard_error_ = SharesStandardError(descriptor_);
  WriteOnlyAtTheEnd(descriptor_);
  if (shares_standard_error_) WriteOnlyAtTheEnd(STDERR_FILENO);
  return absl::OkStatus();
}

absl::Status AuditFile::Append(std::string_view lines) {
  ABSL_RETURN_IF_ERROR(FollowPath());
  // Elsewhere, a stalled reader of the log must not hold up the audit log.
  std::unique_lock no_log_lines(StandardErrorMutex(), std::defer_lock);
  if (shares_standard_error_) no_log_lines.lock();
  struct stat held = {};
  if (fstat(descriptor_, &held) != 0) {
    return absl::ErrnoToStatus(errno, "cannot be examined");
  }
  return S_ISREG(held.st_mode) ? AppendToFile(lines, held.st_size)
                               : AppendToStream(lines);
}

absl::Status AuditFile::AppendToFile(std::string_view lines, off_t size) {
  // An empty file may be new, whether we made it or a tool that rotates logs.
  if (size == 0) {
    const absl::Status synced = SyncFolderOf(path_);
    // The file behind standard output may have no name that we can reach.
    if (path_ != kStandardOutput) ABSL_RETURN_IF_ERROR(synced);
  }
  size_t done = 0;
  absl::Status status;
  if (FileEndsMidLine(size)) status = WriteAll("\n", done);
  if (status.ok()) status = WriteAll(lines, done);
  if (status.ok() && fdatasync(descriptor_) != 0) {
    status = absl::ErrnoToStatus(errno, "cannot be synced to the disk");
  }
  if (status.ok()) {
    whole_size_ = size + static_cast<off_t>(done);
  } else {
    TakeBack(done);
  }
  return status;
}

// A pipe cannot be read back, so each write is one that it takes whole or not
// at all. A server that is killed then leaves no torn line for its successor.
absl::Status AuditFile::AppendToStream(std::string_view lines) {
  while (!lines.empty()) {
    const std::string_view piece =
        stream_ends_mid_line_ ? "\n" : FirstPiece(lines);
    size_t done = 0;
    const absl::Status written = WriteAll(piece, done);
    if (!stream_ends_mid_line_) lines.remove_prefix(done);
    if (done > 0) stream_ends_mid_line_ = piece[done - 1] != '\n';
    ABSL_RETURN_IF_ERROR(written);
  }
  return absl::OkStatus();
}

absl::Status AuditFile::WriteAll(std::string_view bytes, size_t& done) const {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
      done += written;
    } else if (errno == EAGAIN) {
      pollfd writable = {.fd = descriptor_, .events = POLLOUT};
      poll(&writable, 1, /*timeout=*/-1);
    } else if (errno != EINTR) {
      return absl::ErrnoToStatus(errno, "cannot be written");
    }
  }
  return absl::OkStatus();
}

// A crash, a failed write or another writer may have left half a line.
bool AuditFile::FileEndsMidLine(off_t size) const {
  if (size == 0 || size == whole_size_) return false;
  const int reader = open(absl::StrCat("/proc/self/fd/", descriptor_).c_str(),
                          O_RDONLY | O_CLOEXEC);
  // If the file cannot be read, a blank line is the lesser harm.
  if (reader < 0) return true;
  char last = 0;
  const bool is_whole = pread(reader, &last, 1, size - 1) == 1 && last == '\n';
  close(reader);
  return !is_whole;
}

void AuditFile::TakeBack(size_t bytes) const {
  const off_t end = lseek(descriptor_, 0, SEEK_CUR);
  struct stat held = {};
  // What another writer has added since must stay.
  if (bytes > 0 && fstat(descriptor_, &held) == 0 && held.st_size == end) {
    // If this fails, the next write starts a new line.
    std::ignore = ftruncate(descriptor_, end - static_cast<off_t>(bytes));
  }
}

}  // namespace isokex
