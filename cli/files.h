// Writes the command's files, and limits the size of those that it reads with
// ReadFile. No error names the path, which may be a key that was given in place
// of one.

#ifndef ISOKEX_CLI_FILES_H_
#define ISOKEX_CLI_FILES_H_

#include <sys/types.h>

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "core/suite.h"
#include "service/base/text_file.h"  // IWYU pragma: export

namespace isokex::cli {

inline constexpr size_t kMaxKeyFileBytes = size_t{64} << 10;
// Room for the longest encrypted message as spaced hex in UTF-16.
inline constexpr size_t kMaxEncryptedFileBytes = size_t{1} << 20;
inline constexpr size_t kMaxDocumentBytes = size_t{16} << 20;

inline constexpr mode_t kSecretMode = 0600;
inline constexpr mode_t kPublicMode = 0644;

// Fails if anything, even a dangling link, has this name.
absl::Status CreateFile(const std::string& path, ByteView content, mode_t mode);

// Swaps the content in one step, so that no reader sees half of it. The file
// keeps its mode and owner.
absl::Status ReplaceFile(const std::string& path, ByteView content);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_FILES_H_
