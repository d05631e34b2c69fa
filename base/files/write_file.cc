#include "base/files/write_file.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "base/errors.h"

namespace isokex {
namespace {

absl::Status Cannot(std::string_view action) {
  const std::string cause = std::generic_category().message(errno);
  return BadInput("cannot ", action, ": ", cause);
}

absl::Status WriteAndSync(int file, ByteView content) {
  while (!content.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(write(file, content.data(), content.size()));
    if (count < 0) return Cannot("write the file");
    content = content.subspan(count);
  }
  return fsync(file) == 0 ? absl::OkStatus() : Cannot("write the file");
}

// Returns nothing if the file, or its whole file system, lacks the attribute.
absl::StatusOr<std::optional<std::string>> AttributeOf(const std::string& path,
                                                       const char* name) {
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t size = getxattr(path.c_str(), name, value.data(), value.size());
  if (size >= 0) return value.substr(0, size);
  if (errno == ENODATA || errno == ENOTSUP) return std::nullopt;
  return Cannot("read the file's ACL");
}

// Lets exactly those use the new file who may use the old one. The ACL comes
// before the mode, whose group bits would otherwise open the file to its whole
// group for a moment.
absl::Status CopyAccess(const std::string& old, const std::string& fresh,
                        int fresh_file) {
  struct stat info = {};
  if (stat(old.c_str(), &info) != 0) return Cannot("open the file");
  if (fchown(fresh_file, info.st_uid, info.st_gid) != 0)
    return Cannot("keep the file's owner");
  for (const char* name :
       {"system.posix_acl_access", "system.nfs4_acl", "security.selinux"}) {
    ABSL_ASSIGN_OR_RETURN(const auto wanted, AttributeOf(old, name));
    ABSL_ASSIGN_OR_RETURN(const auto inherited, AttributeOf(fresh, name));
    if (wanted == inherited) continue;
    if ((wanted ? fsetxattr(fresh_file, name, wanted->data(), wanted->size(), 0)
                : fremovexattr(fresh_file, name)) != 0) {
      return Cannot("keep the file's ACL");
    }
  }
  if (fchmod(fresh_file, info.st_mode & 0777) != 0)
    return Cannot("keep the file's mode");
  return absl::OkStatus();
}

}  // namespace

absl::Status CreateFile(const std::string& path, ByteView content,
                        mode_t mode) {
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (file < 0 && errno == EEXIST)
    return BadInput("the file exists, and isokex never overwrites one");
  if (file < 0) return Cannot("create the file");
  absl::Status written = WriteAndSync(file, content);
  close(file);
  if (written.ok()) written = SyncFolderOf(path);
  if (!written.ok()) unlink(path.c_str());
  return written;
}

absl::Status ReplaceFile(const std::string& path, ByteView content) {
  std::string fresh = path + ".XXXXXX";
  const int file = mkostemp(fresh.data(), O_CLOEXEC);
  if (file < 0) return Cannot("create a file beside it");
  const absl::Cleanup close_file = [file] { close(file); };
  absl::Cleanup remove_file = [&] { unlink(fresh.c_str()); };
  ABSL_RETURN_IF_ERROR(CopyAccess(path, fresh, file));
  ABSL_RETURN_IF_ERROR(WriteAndSync(file, content));
  if (rename(fresh.c_str(), path.c_str()) != 0)
    return Cannot("replace the file");
  std::move(remove_file).Cancel();
  return SyncFolderOf(path);
}

absl::Status SyncFolderOf(const std::string& path) {
  std::error_code error;
  const std::filesystem::path folder =
      (std::filesystem::is_symlink(path, error)
           ? std::filesystem::canonical(path, error)
           : std::filesystem::path(".") / path)
          .parent_path();
  int opened = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // A folder may let us add files and not list them. The only way to sync such
  // a folder is to sync its whole file system.
  const bool is_unlisted = opened < 0 && errno == EACCES;
  if (is_unlisted) opened = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (opened < 0) return Cannot("sync the file's folder");
  const absl::Cleanup close_it = [opened] { close(opened); };
  // EINVAL comes from a file system that has no way to sync a folder.
  if ((is_unlisted ? syncfs(opened) : fsync(opened)) != 0 && errno != EINVAL)
    return Cannot("sync the file's folder");
  return absl::OkStatus();
}

}  // namespace isokex
