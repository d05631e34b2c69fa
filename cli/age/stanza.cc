#include "cli/age/stanza.h"

#include <cstddef>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "base/errors.h"
#include "core/base/bytes.h"

namespace isokex::cli {
namespace {

// A body ends with the first line that is shorter than this.
constexpr size_t kBodyColumns = 64;

std::string ToAgeBase64(std::string_view bytes) {
  std::string text = absl::Base64Escape(bytes);
  while (text.ends_with('=')) text.pop_back();
  return text;
}

}  // namespace

std::optional<std::string> FromAgeBase64(std::string_view text) {
  std::string bytes;
  if (!absl::Base64Unescape(text, &bytes) || ToAgeBase64(bytes) != text)
    return std::nullopt;
  return bytes;
}

absl::StatusOr<Stanza> ReadStanza(std::istream& input) {
  std::string line;
  if (!std::getline(input, line) || !line.starts_with("-> "))
    return BadInput("expected a stanza of age's plugin protocol");
  Stanza stanza = {absl::StrSplit(line.substr(3), ' ')};
  std::string text;
  do {
    if (!std::getline(input, line) || line.size() > kBodyColumns)
      return BadInput("a stanza's body is cut short, or has a long line");
    text += line;
  } while (line.size() == kBodyColumns);
  const std::optional<std::string> body = FromAgeBase64(text);
  if (!body) return BadInput("a stanza's body is not base64");
  stanza.body = *body;
  return stanza;
}

void WriteStanza(std::ostream& output, std::string_view words,
                 std::string_view body) {
  std::string text = ToAgeBase64(body);
  output << "-> " << words << '\n';
  for (size_t start = 0; start <= text.size(); start += kBodyColumns)
    output << std::string_view(text).substr(start, kBodyColumns) << '\n';
  output.flush();
  Wipe(text.data(), text.size());
}

}  // namespace isokex::cli
