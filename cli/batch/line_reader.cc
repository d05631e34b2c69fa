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
  buffer_.clear();
  used_ = 0;
  SecretBytes piece(size_t{64} << 10);
  while (buffer_.empty() && !at_end_) {
    const ssize_t count = read(descriptor_, piece.data(), piece.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0)
      return BadInput("cannot read the file: ", std::strerror(errno));
    at_end_ = count == 0;
    ABSL_ASSIGN_OR_RETURN(
        buffer_, decoder_.Decode(ByteView(piece).first(count), at_end_));
    // Further on, a NUL byte spoils only its own line.
    if (position_ == 0 && AsString(buffer_).find('\0') < 4) {
      return BadInput(
          "the file is binary, or UTF-16 without a byte-order mark; save it as "
          "UTF-8");
    }
    position_ += count;
  }
  return !buffer_.empty();
}

absl::StatusOr<std::optional<NumberedLine>> LineReader::Next() {
  NumberedLine line = {lines_ + 1};
  while (true) {
    bool has_more = true;
    if (used_ == buffer_.size()) {
      ABSL_ASSIGN_OR_RETURN(has_more, Refill());
    }
    const std::string_view rest = AsString(buffer_).substr(used_);
    const std::string_view to_lf = rest.substr(0, rest.find('\n'));
    const std::string_view part = to_lf.substr(0, to_lf.find('\r'));
    line.is_too_long |= line.text.size() + part.size() > kMaxLineBytes;
    line.text += part.substr(0, kMaxLineBytes - line.text.size());
    const bool is_ended = part.size() < rest.size();
    used_ += part.size() + (is_ended ? 1 : 0);
    const bool is_lf_of_crlf = after_cr_ && rest.starts_with('\n');
    after_cr_ = is_ended && rest[part.size()] == '\r';
    if (is_lf_of_crlf || (has_more && !is_ended)) continue;

    ++lines_;
    if (line.text.starts_with("\xEF\xBB\xBF")) line.text.erase(0, 3);
    if (!absl::StripAsciiWhitespace(line.text).empty() || line.is_too_long)
      return line;
    if (!has_more) return std::nullopt;
    line = {lines_ + 1};
  }
}

}  // namespace isokex::cli
