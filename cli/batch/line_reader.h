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
#include "base/files/text.h"

namespace isokex::cli {

// This is several times the longest operation.
inline constexpr size_t kMaxLineBytes = size_t{512} << 10;

struct NumberedLine {
  uint64_t number;  // The first line has the number 1.
  // The text lacks the line's end, and is cut after kMaxLineBytes.
  std::string text;
  bool is_too_long = false;
};

class LineReader {
 public:
  // It reads from the descriptor's position on, and does not close it.
  explicit LineReader(int descriptor) : descriptor_(descriptor) {}

  // Returns the next line that is not blank, or nothing at the end. Lines end
  // in LF, CRLF or CR, and may begin with a byte-order mark, as they do in
  // files that were joined.
  absl::StatusOr<std::optional<NumberedLine>> Next();

  int descriptor() const { return descriptor_; }
  // Returns how many of the file's bytes it has read so far.
  uint64_t position() const { return position_; }

 private:
  // Returns false at the end of the file.
  absl::StatusOr<bool> Refill();

  int descriptor_;
  TextDecoder decoder_;
  SecretBytes buffer_;
  size_t used_ = 0;
  uint64_t position_ = 0;
  uint64_t lines_ = 0;
  bool after_cr_ = false;
  bool at_end_ = false;
};

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_BATCH_LINE_READER_H_
