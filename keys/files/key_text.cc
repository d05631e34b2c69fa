#include "keys/files/key_text.h"

#include <cstddef>
#include <string>

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/files/text.h"

namespace isokex {

absl::StatusOr<SecretBytes> KeyText(ByteView content) {
  ABSL_ASSIGN_OR_RETURN(const SecretBytes utf8,
                        TextDecoder().Decode(content, /*is_last=*/true));
  SecretBytes text;
  for (std::string_view rest = AsString(utf8); !rest.empty();) {
    if (absl::ConsumePrefix(&rest, "\u00A0") ||
        absl::ConsumePrefix(&rest, "\u200B")) {
      text.push_back(' ');
    } else {
      text.push_back(rest.front());
      rest.remove_prefix(1);
    }
  }
  return text;
}

bool IsPlainCharacter(char c) {
  return absl::ascii_isprint(c) || absl::ascii_isspace(c);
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
