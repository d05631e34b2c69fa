// Reading the small files that configure the server.

#ifndef ISOKEX_SERVICE_BASE_TEXT_FILE_H_
#define ISOKEX_SERVICE_BASE_TEXT_FILE_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

inline constexpr size_t kMaxFileBytes = size_t{1} << 20;

// Reads a regular file of at most kMaxFileBytes, and leaves no other copy.
absl::StatusOr<SecretBytes> ReadSmallFile(const std::string& path);

struct Line {
  int number;             // From 1.
  std::string_view text;  // Without the space around it.
};

// Skips a BOM, blank lines and lines that start with '#'. Takes LF and CRLF.
std::vector<Line> SignificantLines(std::string_view text);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_BASE_TEXT_FILE_H_
