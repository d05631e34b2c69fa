// Reads a text file or a pipe of any length, a line at a time, in bounded
// memory.

#ifndef ISOKEX_CLI_BATCH_LINE_READER_H_
#define ISOKEX_CLI_BATCH_LINE_READER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace isokex::cli {

// Several times the longest operation.
inline constexpr size_t kMaxLineBytes = size_t{512} << 10;

struct NumberedLine {
  uint64_t number;  // From 1.
  // Without its end. Of a line beyond kMaxLineBytes, only that much.
  std::string text;
  bool is_too_long = false;
  // The last line of a file may lack its end.
  bool is_ended = false;
};

class LineReader {
 public:
  // It reads from the descriptor's position on, and does not close it.
  explicit LineReader(int descriptor) : descriptor_(descriptor) {}

  // The next line that is not blank, or nothing at the end. Lines end in LF,
  // CRLF or CR, and may begin with a BOM, as in files that were joined. UTF-16
  // is an error.
  absl::StatusOr<std::optional<NumberedLine>> Next();

  // The bytes up to the end of the line last returned.
  uint64_t position() const { return position_; }

 private:
  // False at the end of the file.
  absl::StatusOr<bool> Refill();

  int descriptor_;
  std::string buffer_;
  size_t used_ = 0;
  uint64_t position_ = 0;
  uint64_t lines_ = 0;
  bool after_cr_ = false;
  bool at_end_ = false;
};

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_BATCH_LINE_READER_H_
