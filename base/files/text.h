// Turns the bytes of any text file into UTF-8 and into lines. A byte-order mark
// settles the encoding: a file is UTF-16 if its mark says so, and otherwise its
// bytes stay as they are. The text may be secret, so it is kept in memory that
// is wiped.

#ifndef ISOKEX_BASE_FILES_TEXT_H_
#define ISOKEX_BASE_FILES_TEXT_H_

#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"

namespace isokex {

// Decodes one file, which may arrive in pieces of any size.
class TextDecoder {
 public:
  // Returns the UTF-8 of the characters that this piece completes, without the
  // byte-order mark. The last piece may be empty. Damaged UTF-16 is an error.
  absl::StatusOr<SecretBytes> Decode(ByteView piece, bool is_last);

 private:
  enum class Form { kUnknown, kUtf8, kUtf16Little, kUtf16Big };

  void TakeMark();
  absl::StatusOr<SecretBytes> TakeUtf16();

  Form form_ = Form::kUnknown;
  SecretBytes pending_;
};

// Returns every line without its end, which is LF, CRLF or CR. In a text whose
// lines no LF parts, any other line break of Unicode ends a line too, so that a
// first comment cannot hide the rest.
std::vector<std::string_view> LinesOf(std::string_view text);

struct Line {
  int number;             // The first line has the number 1.
  std::string_view text;  // The space around it has been removed.
};

// Holds the text of a whole file. The views that it returns point into it.
class Text {
 public:
  // Refuses NUL characters, which binary data and UTF-16 without a mark have.
  static absl::StatusOr<Text> Decode(ByteView content);

  std::string_view utf8() const { return AsString(utf8_); }

  std::vector<std::string_view> Lines() const { return LinesOf(utf8()); }

  // Returns the lines that are not blank and do not start with '#'.
  std::vector<Line> SignificantLines() const;

 private:
  explicit Text(SecretBytes utf8) : utf8_(std::move(utf8)) {}

  SecretBytes utf8_;
};

}  // namespace isokex

#endif  // ISOKEX_BASE_FILES_TEXT_H_
