#include "cli/batch/line_reader.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string_view>

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "base/errors.h"

namespace isokex::cli {

absl::StatusOr<bool> LineReader::Refill() {
  if (at_end_) return false;
  buffer_.resize(size_t{64} << 10);
  ssize_t count = 0;
  do {
    count = read(descriptor_, buffer_.data(), buffer_.size());
  } while (count < 0 && errno == EINTR);
  if (count < 0)
    return BadInput("cannot read the file: ", std::strerror(errno));
  buffer_.resize(count);
  used_ = 0;
  at_end_ = count == 0;
  // Further on, a NUL byte spoils only its own line.
  if (position_ == 0 && buffer_.find('\0') < 4)
    return BadInput("the file is UTF-16 or holds NUL bytes; save it as UTF-8");
  return !at_end_;
}

absl::StatusOr<std::optional<NumberedLine>> LineReader::Next() {
  NumberedLine line = {lines_ + 1};
  while (true) {
    bool has_more = true;
    if (used_ == buffer_.size()) {
      ABSL_ASSIGN_OR_RETURN(has_more, Refill());
    }
    const std::string_view rest = std::string_view(buffer_).substr(used_);
    const std::string_view to_lf = rest.substr(0, rest.find('\n'));
    const std::string_view part = to_lf.substr(0, to_lf.find('\r'));
    line.is_too_long |= line.text.size() + part.size() > kMaxLineBytes;
    line.text += part.substr(0, kMaxLineBytes - line.text.size());
    line.is_ended = part.size() < rest.size();
    const size_t taken = part.size() + (line.is_ended ? 1 : 0);
    used_ += taken;
    position_ += taken;
    const bool is_lf_of_crlf = after_cr_ && rest.starts_with('\n');
    after_cr_ = line.is_ended && rest[part.size()] == '\r';
    if (is_lf_of_crlf || (has_more && !line.is_ended)) continue;

    ++lines_;
    if (line.text.starts_with("\xEF\xBB\xBF")) line.text.erase(0, 3);
    if (!absl::StripAsciiWhitespace(line.text).empty() || line.is_too_long)
      return line;
    if (!has_more) return std::nullopt;
    line = {lines_ + 1};
  }
}

}  // namespace isokex::cli
