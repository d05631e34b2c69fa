#include "keys/files/text.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace isokex {
namespace {

// Stands for a character beyond ASCII.
constexpr uint8_t kForeign = 0xff;

bool IsTextByte(uint8_t c) {
  return absl::ascii_isprint(c) || absl::ascii_isspace(c);
}

// `low_byte` is 0 for little-endian and 1 for big-endian.
SecretBytes FromUtf16(std::string_view content, size_t low_byte) {
  absl::ConsumePrefix(&content, low_byte == 0 ? "\xFF\xFE" : "\xFE\xFF");
  SecretBytes text;
  for (size_t i = 0; i < content.size(); i += 2) {
    const bool narrow =
        i + 1 < content.size() && content[i + 1 - low_byte] == 0;
    text.push_back(narrow ? content[i + low_byte] : kForeign);
  }
  return text;
}

SecretBytes FromUtf8(std::string_view content) {
  absl::ConsumePrefix(&content, "\xEF\xBB\xBF");
  SecretBytes text;
  while (!content.empty()) {
    // A no-break or zero-width space, as pasted from a web page.
    if (absl::ConsumePrefix(&content, "\xC2\xA0") ||
        absl::ConsumePrefix(&content, "\xE2\x80\x8B")) {
      text.push_back(' ');
    } else {
      text.push_back(content.front());
      content.remove_prefix(1);
    }
  }
  return text;
}

}  // namespace

std::optional<SecretBytes> AsText(std::string_view content) {
  for (const SecretBytes& text :
       {FromUtf16(content, 0), FromUtf16(content, 1), FromUtf8(content)}) {
    if (std::ranges::all_of(text, IsTextByte)) return text;
  }
  return std::nullopt;
}

SecretBytes AsLooseText(std::string_view content) {
  const auto readable = [](const SecretBytes& text) {
    return std::ranges::count_if(text, IsTextByte);
  };
  SecretBytes text = FromUtf8(content);
  if (absl::StrContains(content, '\0')) {
    text = std::ranges::max(
        {FromUtf16(content, 0), FromUtf16(content, 1), text}, {}, readable);
  }
  std::ranges::replace_if(text, [](uint8_t c) { return !IsTextByte(c); }, '?');
  return text;
}

std::string_view Unquote(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (text.size() >= 2 && text.front() == text.back() &&
      absl::StrContains("\"'", text.front())) {
    return text.substr(1, text.size() - 2);
  }
  return text;
}

std::optional<std::string_view> PrintedField(std::string_view text,
                                             std::string_view name) {
  for (const std::string& label :
       {absl::StrCat("\"", name, "\":"), absl::StrCat(name, ":")}) {
    const size_t at = text.find(label);
    if (at == std::string_view::npos) continue;
    std::string_view value =
        absl::StripLeadingAsciiWhitespace(text.substr(at + label.size()));
    if (absl::StrContains(value, label)) return "";
    if (absl::ConsumePrefix(&value, "\""))
      return value.substr(0, value.find('"'));
    // A value may have been wrapped. It ends before the next line with a name.
    const size_t next = value.find(": ");
    if (next == std::string_view::npos) return value;
    return value.substr(0, value.find_last_of("\r\n", next));
  }
  return std::nullopt;
}

}  // namespace isokex
