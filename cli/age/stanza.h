// Stanzas, the records of an age file's header. age and its plugins also speak
// to each other in them (c2sp.org/age-plugin).

#ifndef ISOKEX_CLI_AGE_STANZA_H_
#define ISOKEX_CLI_AGE_STANZA_H_

#include <istream>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace isokex::cli {

struct Stanza {
  std::vector<std::string> words;  // The first is the stanza's type.
  std::string body;
};

absl::StatusOr<Stanza> ReadStanza(std::istream& input);
// `words` have a space between them. The body may be a secret.
void WriteStanza(std::ostream& output, std::string_view words,
                 std::string_view body = "");

// age takes only the one spelling of base64 that has no padding and no stray
// bits. Returns nothing for any other text.
std::optional<std::string> FromAgeBase64(std::string_view text);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_AGE_STANZA_H_
