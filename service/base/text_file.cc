#include "service/base/text_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace isokex {

absl::StatusOr<SecretBytes> ReadSmallFile(const std::string& path) {
  const std::string context = absl::StrCat("cannot read ", path);
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return absl::ErrnoToStatus(errno, context);
  const absl::Cleanup close_file = [file] { close(file); };

  struct stat info = {};
  if (fstat(file, &info) != 0) return absl::ErrnoToStatus(errno, context);
  if (!S_ISREG(info.st_mode)) {
    return absl::InvalidArgumentError(
        absl::StrCat(context, ": not a regular file"));
  }

  // Files under /proc and /sys do not tell their size, so read to the end.
  constexpr size_t kChunk = 4096;
  SecretBytes content;
  while (content.size() <= kMaxFileBytes) {
    const size_t size = content.size();
    content.resize(size + kChunk);
    const ssize_t count = read(file, &content[size], kChunk);
    if (count < 0) return absl::ErrnoToStatus(errno, context);
    content.resize(size + count);
    if (count == 0) return content;
  }
  return absl::InvalidArgumentError(
      absl::StrCat(context, ": larger than ", kMaxFileBytes, " bytes"));
}

std::vector<Line> SignificantLines(std::string_view text) {
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  std::vector<Line> lines;
  int number = 0;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (!line.empty() && line.front() != '#') lines.push_back({number, line});
  }
  return lines;
}

}  // namespace isokex
