// Reads files for the server and for the command.

#ifndef ISOKEX_BASE_FILES_TEXT_FILE_H_
#define ISOKEX_BASE_FILES_TEXT_FILE_H_

#include <cstddef>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/files/text.h"  // IWYU pragma: export
#include "core/suite.h"

namespace isokex {

// This limits a keyring, a flag file or a server's certificates.
inline constexpr size_t kMaxFileBytes = size_t{1} << 20;
// This limits a Batch in JSON, a known-answer file or a client's authorities.
inline constexpr size_t kMaxDocumentBytes = size_t{16} << 20;

enum class FileTypes {
  // Pipes and devices are read too, and "-" names standard input.
  kAny,
  // A server reads its files again and again, and must never wait for one.
  kRegularOnly,
};

// Reads a whole file, and leaves no other copy of it in memory. No error names
// the path, which may be a key that was given in place of one.
absl::StatusOr<SecretBytes> ReadFile(const std::string& path, size_t max_bytes,
                                     FileTypes types = FileTypes::kAny);

// Reads as ReadFile does, but returns the start of a file that is too large.
// That start is longer than `max_bytes`, which is how the caller can tell.
absl::StatusOr<SecretBytes> ReadStartOfFile(const std::string& path,
                                            size_t max_bytes,
                                            FileTypes types = FileTypes::kAny);

// Returns the error that ReadFile gives for a file that is too large.
absl::Status FileTooLarge(size_t max_bytes);

// Reads one of the server's files: a regular one of at most kMaxFileBytes. An
// error names the path, unless that could be a file's content.
absl::StatusOr<SecretBytes> ReadSmallFile(const std::string& path);

// Fails if two of the paths name standard input, or the same pipe, since the
// second reader would take it for an empty file. It opens none of them, and
// passes over those that name nothing.
absl::Status CheckNoStreamIsReadTwice(std::span<const std::string> paths);

}  // namespace isokex

#endif  // ISOKEX_BASE_FILES_TEXT_FILE_H_
