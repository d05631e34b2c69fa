#include "service/audit/audit_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "absl/status/status_macros.h"

namespace isokex {

AuditFile::~AuditFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::Status AuditFile::FollowPath() {
  // It could not be opened by name if it is a socket, or another user's pipe.
  if (path_ == "/dev/stdout") {
    if (descriptor_ < 0) descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return absl::ErrnoToStatus(descriptor_ < 0 ? errno : 0, "cannot be opened");
  }
  struct stat named = {};
  struct stat held = {};
  if (stat(path_.c_str(), &named) == 0 && fstat(descriptor_, &held) == 0 &&
      named.st_dev == held.st_dev && named.st_ino == held.st_ino) {
    return absl::OkStatus();
  }
  // First, so that it works when connections have taken every other descriptor.
  if (descriptor_ >= 0) close(descriptor_);
  ends_mid_line_ = false;
  // Without O_NONBLOCK, opening a named pipe would wait for its reader.
  descriptor_ = open(path_.c_str(),
                     O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK,
                     S_IRUSR | S_IWUSR | S_IRGRP);
  if (descriptor_ >= 0) return absl::OkStatus();
  if (errno == ENXIO && S_ISFIFO(named.st_mode)) {
    return absl::UnavailableError("the pipe has no reader");
  }
  return absl::FailedPreconditionError(
      absl::ErrnoToStatus(errno, "cannot be opened").message());
}

absl::Status AuditFile::Append(std::string_view lines) {
  ABSL_RETURN_IF_ERROR(FollowPath());
  // Half a line that could not be taken back must not spoil the next.
  if (ends_mid_line_) ABSL_RETURN_IF_ERROR(WriteAll("\n"));
  ends_mid_line_ = false;
  return WriteAll(lines);
}

absl::Status AuditFile::WriteAll(std::string_view bytes) {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t written =
        write(descriptor_, bytes.data() + done, bytes.size() - done);
    if (written >= 0) {
      done += written;
    } else if (errno == EAGAIN) {
      pollfd writable = {.fd = descriptor_, .events = POLLOUT};
      poll(&writable, 1, /*timeout=*/-1);
    } else if (errno != EINTR) {
      absl::Status failure = absl::ErrnoToStatus(errno, "cannot be written");
      if (done > 0 && !TakeBack(done)) ends_mid_line_ = bytes[done - 1] != '\n';
      return failure;
    }
  }
  return absl::OkStatus();
}

bool AuditFile::TakeBack(size_t bytes) const {
  const off_t end = lseek(descriptor_, 0, SEEK_CUR);
  const off_t start = end - static_cast<off_t>(bytes);
  struct stat held = {};
  // What another writer has added since must stay.
  return fstat(descriptor_, &held) == 0 && held.st_size == end &&
         ftruncate(descriptor_, start) == 0 &&
         lseek(descriptor_, start, SEEK_SET) == start;
}

}  // namespace isokex
