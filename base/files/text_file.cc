#include "base/files/text_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "base/errors.h"

namespace isokex {
namespace {

absl::Status FailureTo(std::string_view verb) {
  return BadInput("cannot ", verb,
                  " the file: ", std::generic_category().message(errno));
}

int Open(const std::string& path, FileTypes types) {
  if (types == FileTypes::kRegularOnly) {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    return open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  }
  return path == "-" ? dup(STDIN_FILENO)
                     : open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

// The length of the line break that the text starts with, or 0.
size_t LineBreakBytes(std::string_view text, bool rare_too) {
  for (const std::string_view common : {"\r\n", "\n", "\r"}) {
    if (text.starts_with(common)) return common.size();
  }
  for (const std::string_view rare :
       {"\v", "\f", "\u0085", "\u2028", "\u2029"}) {
    if (rare_too && text.starts_with(rare)) return rare.size();
  }
  return 0;
}

}  // namespace

absl::StatusOr<SecretBytes> ReadFile(const std::string& path, size_t max_bytes,
                                     FileTypes types) {
  const int file = Open(path, types);
  if (file < 0) return FailureTo("open");
  const absl::Cleanup close_file = [file] { close(file); };

  if (types == FileTypes::kRegularOnly) {
    struct stat info = {};
    if (fstat(file, &info) != 0) return FailureTo("read");
    if (!S_ISREG(info.st_mode)) return BadInput("not a regular file");
  }

  // Pipes and the files under /proc do not tell their size, so read to the end.
  constexpr size_t kChunk = 4096;
  SecretBytes content;
  while (content.size() <= max_bytes) {
    const size_t size = content.size();
    content.resize(size + kChunk);
    const ssize_t count = read(file, &content[size], kChunk);
    if (count < 0) return FailureTo("read");
    content.resize(size + count);
    if (count == 0) return content;
  }
  return BadInput("the file is larger than the limit of ", max_bytes >> 10,
                  " KiB");
}

absl::StatusOr<SecretBytes> ReadSmallFile(const std::string& path) {
  absl::StatusOr<SecretBytes> content =
      ReadFile(path, kMaxFileBytes, FileTypes::kRegularOnly);
  if (!content.ok()) return About(path, content.status());
  return content;
}

absl::StatusOr<std::string_view> Utf8Text(std::string_view content) {
  if (content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF") ||
      absl::StrContains(content, '\0')) {
    return BadInput("the file is UTF-16 or holds NUL bytes; save it as UTF-8");
  }
  return absl::StripPrefix(content, "\uFEFF");
}

absl::StatusOr<std::vector<std::string_view>> SplitLines(
    std::string_view content) {
  ABSL_ASSIGN_OR_RETURN(std::string_view text, Utf8Text(content));
  // Where LF parts the lines, a form feed or the like is only a character of a
  // comment, as it was for the keyrings of release 0.1.0.
  const bool rare_too = !absl::StrContains(absl::StripSuffix(text, "\n"), '\n');
  const auto break_at = [&](size_t at) {
    return LineBreakBytes(text.substr(at), rare_too);
  };
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    size_t end = 0;
    while (end < text.size() && break_at(end) == 0) ++end;
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end + break_at(end));
  }
  return lines;
}

absl::StatusOr<std::vector<Line>> SignificantLines(std::string_view content) {
  ABSL_ASSIGN_OR_RETURN(const auto all, SplitLines(content));
  std::vector<Line> lines;
  int number = 0;
  for (std::string_view line : all) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (!line.empty() && line.front() != '#') lines.push_back({number, line});
  }
  return lines;
}

}  // namespace isokex
