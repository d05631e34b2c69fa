// Writes files of keys and results. No error names the path, which may be a key
// that was given in place of one.

#ifndef ISOKEX_BASE_FILES_WRITE_FILE_H_
#define ISOKEX_BASE_FILES_WRITE_FILE_H_

#include <sys/types.h>

#include <string>

#include "absl/status/status.h"
#include "core/suite.h"

namespace isokex {

inline constexpr mode_t kSecretMode = 0600;
inline constexpr mode_t kPublicMode = 0644;

// Fails if anything, even a dangling link, has this name.
absl::Status CreateFile(const std::string& path, ByteView content, mode_t mode);

// Swaps the content in one step, so that no reader sees half of it. The file
// keeps its mode and owner.
absl::Status ReplaceFile(const std::string& path, ByteView content);

}  // namespace isokex

#endif  // ISOKEX_BASE_FILES_WRITE_FILE_H_
