#include "base/files/text.h"

#include <cstddef>
#include <cwchar>
#include <locale>

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "base/errors.h"

namespace isokex {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

absl::Status DamagedUtf16() {
  return BadInput("the file is marked as UTF-16, but is cut or damaged");
}

// Returns the length of the line break that the text starts with, or 0.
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

absl::StatusOr<SecretBytes> TextDecoder::Decode(ByteView piece, bool is_last) {
  pending_.insert(pending_.end(), piece.begin(), piece.end());
  if (form_ == Form::kUnknown) {
    if (pending_.size() < kUtf8Mark.size() && !is_last) return SecretBytes();
    TakeMark();
  }
  if (form_ == Form::kUtf8) return std::exchange(pending_, SecretBytes());
  ABSL_ASSIGN_OR_RETURN(SecretBytes utf8, TakeUtf16());
  if (is_last && !pending_.empty()) return DamagedUtf16();
  return utf8;
}

void TextDecoder::TakeMark() {
  std::string_view rest = AsString(pending_);
  if (absl::ConsumePrefix(&rest, "\xFF\xFE")) {
    form_ = Form::kUtf16Little;
  } else if (absl::ConsumePrefix(&rest, "\xFE\xFF")) {
    form_ = Form::kUtf16Big;
  } else {
    absl::ConsumePrefix(&rest, kUtf8Mark);
    form_ = Form::kUtf8;
  }
  pending_.erase(pending_.begin(), pending_.end() - std::ssize(rest));
}

absl::StatusOr<SecretBytes> TextDecoder::TakeUtf16() {
  const size_t high = form_ == Form::kUtf16Little ? 1 : 0;
  WipedVector<char16_t> units(pending_.size() / 2);
  for (size_t i = 0; i < units.size(); ++i)
    units[i] = pending_[(2 * i) + high] << 8 | pending_[(2 * i) + 1 - high];

  // Unlike iconv, this converter needs no modules, which a container may lack.
  using Converter = std::codecvt<char16_t, char8_t, std::mbstate_t>;
  WipedVector<char8_t> utf8(3 * units.size());
  std::mbstate_t state = {};
  const char16_t* read = units.data();
  char8_t* written = utf8.data();
  if (std::use_facet<Converter>(std::locale::classic())
          .out(state, units.data(), units.data() + units.size(), read,
               utf8.data(), utf8.data() + utf8.size(),
               written) == Converter::error) {
    return DamagedUtf16();
  }
  pending_.erase(pending_.begin(),
                 pending_.begin() + (2 * (read - units.data())));
  return SecretBytes(utf8.data(), written);
}

absl::StatusOr<Text> Text::Decode(ByteView content) {
  ABSL_ASSIGN_OR_RETURN(SecretBytes utf8,
                        TextDecoder().Decode(content, /*is_last=*/true));
  if (absl::StrContains(AsString(utf8), '\0')) {
    return BadInput(
        "the file holds NUL bytes; save it as UTF-8, or as UTF-16 with a "
        "byte-order mark");
  }
  return Text(std::move(utf8));
}

std::vector<std::string_view> LinesOf(std::string_view text) {
  // Where LF parts the lines, a form feed or the like is only a character of a
  // comment, which stored keyrings may rely on.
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

std::vector<Line> Text::SignificantLines() const {
  std::vector<Line> lines;
  int number = 0;
  for (std::string_view line : Lines()) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (!line.empty() && line.front() != '#') lines.push_back({number, line});
  }
  return lines;
}

}  // namespace isokex
