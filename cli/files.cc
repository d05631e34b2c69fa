#include "cli/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string_view>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"

namespace isokex::cli {
namespace {

absl::Status Cannot(std::string_view verb) {
  return absl::InvalidArgumentError(
      absl::StrCat("cannot ", verb, " the file: ", std::strerror(errno)));
}

absl::Status WriteAll(int file, ByteView content) {
  while (!content.empty()) {
    const ssize_t count = write(file, content.data(), content.size());
    if (count < 0) return Cannot("write");
    content = content.subspan(count);
  }
  return fsync(file) == 0 ? absl::OkStatus() : Cannot("write");
}

}  // namespace

absl::StatusOr<SecretBytes> ReadFile(const std::string& path, size_t limit) {
  const int file =
      path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
  if (file < 0) return Cannot("open");
  const absl::Cleanup closer = [file] { close(file); };
  constexpr size_t kChunk = 4096;
  SecretBytes content;
  while (content.size() <= limit) {
    const size_t size = content.size();
    content.resize(size + kChunk);
    const ssize_t count = read(file, content.data() + size, kChunk);
    if (count < 0) return Cannot("read");
    content.resize(size + count);
    if (count == 0) return content;
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the file is larger than the limit of ", limit >> 10, " KiB"));
}

absl::Status CreateFile(const std::string& path, ByteView content,
                        mode_t mode) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, mode);
  if (file < 0 && errno == EEXIST) {
    return absl::InvalidArgumentError(
        "the file exists, and isokex never overwrites one");
  }
  if (file < 0) return Cannot("create");
  absl::Status written = WriteAll(file, content);
  close(file);
  if (!written.ok()) unlink(path.c_str());
  return written;
}

absl::Status ReplaceFile(const std::string& path, ByteView content) {
  struct stat old{};
  if (stat(path.c_str(), &old) != 0) return Cannot("open");
  const std::string fresh = absl::StrCat(path, ".", getpid());
  ABSL_RETURN_IF_ERROR(CreateFile(fresh, content, kSecretMode));
  if (chown(fresh.c_str(), old.st_uid, old.st_gid) == 0 &&
      chmod(fresh.c_str(), old.st_mode & 0777) == 0 &&
      rename(fresh.c_str(), path.c_str()) == 0) {
    return absl::OkStatus();
  }
  absl::Status failure = Cannot("replace");
  unlink(fresh.c_str());
  return failure;
}

}  // namespace isokex::cli
