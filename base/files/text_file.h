// Reads files for the server and for the command, and splits text into lines.

#ifndef ISOKEX_BASE_FILES_TEXT_FILE_H_
#define ISOKEX_BASE_FILES_TEXT_FILE_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

// The limit for a keyring, a flag file or a server's certificates.
inline constexpr size_t kMaxFileBytes = size_t{1} << 20;
// The limit for a Batch in JSON, a known-answer file or a client's authorities.
inline constexpr size_t kMaxDocumentBytes = size_t{16} << 20;

enum class FileTypes {
  // Also pipes and devices, and "-" for standard input.
  kAny,
  // A server reads its files again and again, and must never wait for one.
  kRegularOnly,
};

// Reads a whole file, and leaves no other copy of it in memory. No error names
// the path, which may be a key that was given in place of one.
absl::StatusOr<SecretBytes> ReadFile(const std::string& path, size_t max_bytes,
                                     FileTypes types = FileTypes::kAny);

// Reads one of the server's files: a regular one of at most kMaxFileBytes. An
// error names the path.
absl::StatusOr<SecretBytes> ReadSmallFile(const std::string& path);

// The content without its byte order mark. Refuses UTF-16 and binary data.
absl::StatusOr<std::string_view> Utf8Text(std::string_view content);

// Every line of Utf8Text(content), without its end. A line ends at LF, CRLF or
// CR. In a file whose lines no LF parts, so does any other line break of
// Unicode, so that a first comment cannot hide the rest.
absl::StatusOr<std::vector<std::string_view>> SplitLines(
    std::string_view content);

struct Line {
  int number;             // From 1.
  std::string_view text;  // Without the space around it.
};

// Those of SplitLines that are not blank and do not start with '#'.
absl::StatusOr<std::vector<Line>> SignificantLines(std::string_view content);

}  // namespace isokex

#endif  // ISOKEX_BASE_FILES_TEXT_FILE_H_
