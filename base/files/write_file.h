// Writes files of keys and results. Success means that the file and its name
// are on the disk. No error names the path, which may be a key that was given
// in place of one.

#ifndef ISOKEX_BASE_FILES_WRITE_FILE_H_
#define ISOKEX_BASE_FILES_WRITE_FILE_H_

#include <sys/types.h>

#include <string>

#include "absl/status/status.h"
#include "core/suite.h"

namespace isokex {

inline constexpr mode_t kSecretMode = 0600;
inline constexpr mode_t kPublicMode = 0644;

// Fails if anything, even a dangling link, has this name. After any other
// failure, no file is left.
absl::Status CreateFile(const std::string& path, ByteView content, mode_t mode);

// Swaps the content in one step, so that no reader sees half of it. The file
// keeps its mode, its owner and its ACL, and inherits nothing from its folder.
absl::Status ReplaceFile(const std::string& path, ByteView content);

// Makes the name of a regular file last through a crash, which syncing the file
// itself does not promise. It follows links.
absl::Status SyncFolderOf(const std::string& path);

}  // namespace isokex

#endif  // ISOKEX_BASE_FILES_WRITE_FILE_H_
