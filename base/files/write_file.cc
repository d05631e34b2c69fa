#include "base/files/write_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string_view>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"

namespace isokex {
namespace {

absl::Status FailureTo(std::string_view verb) {
  return absl::InvalidArgumentError(
      absl::StrCat("cannot ", verb, " the file: ", std::strerror(errno)));
}

absl::Status WriteAll(int file, ByteView content) {
  while (!content.empty()) {
    const ssize_t count = write(file, content.data(), content.size());
    if (count < 0) return FailureTo("write");
    content = content.subspan(count);
  }
  return fsync(file) == 0 ? absl::OkStatus() : FailureTo("write");
}

}  // namespace

absl::Status CreateFile(const std::string& path, ByteView content,
                        mode_t mode) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, mode);
  if (file < 0 && errno == EEXIST) {
    return absl::InvalidArgumentError(
        "the file exists, and isokex never overwrites one");
  }
  if (file < 0) return FailureTo("create");
  absl::Status written = WriteAll(file, content);
  close(file);
  if (!written.ok()) unlink(path.c_str());
  return written;
}

absl::Status ReplaceFile(const std::string& path, ByteView content) {
  struct stat old{};
  if (stat(path.c_str(), &old) != 0) return FailureTo("open");
  const std::string fresh = absl::StrCat(path, ".", getpid());
  ABSL_RETURN_IF_ERROR(CreateFile(fresh, content, kSecretMode));
  if (chown(fresh.c_str(), old.st_uid, old.st_gid) == 0 &&
      chmod(fresh.c_str(), old.st_mode & 0777) == 0 &&
      rename(fresh.c_str(), path.c_str()) == 0) {
    return absl::OkStatus();
  }
  absl::Status failure = FailureTo("replace");
  unlink(fresh.c_str());
  return failure;
}

}  // namespace isokex
