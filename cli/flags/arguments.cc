#include "cli/flags/arguments.h"

#include <algorithm>
#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/errors.h"
#include "base/files/text_file.h"
#include "base/spelling.h"

namespace isokex::cli {

absl::StatusOr<Arguments> Arguments::Create(CommandLine line,
                                            std::span<const Flag> flags) {
  Arguments given;
  given.line_ = std::move(line);
  std::vector<std::string> files_to_read = given.operands();
  for (const Flag& flag : flags) {
    if (!given.Has(flag.name)) continue;
    // A message's context may well be empty.
    const std::string_view field = absl::StripPrefix(flag.name, "new-");
    const bool may_be_empty =
        field.starts_with("info") || field.starts_with("aad");
    if (given.Get(flag.name).empty() && !may_be_empty)
      return BadInput("--", flag.name, " needs a value");
    if (flag.value == "FILE" && !flag.name.ends_with("out"))
      files_to_read.push_back(given.Get(flag.name));
  }
  ABSL_RETURN_IF_ERROR(CheckNoStreamIsReadTwice(files_to_read));
  return given;
}

std::string Arguments::Get(std::string_view flag) const {
  return Has(flag) ? line_.values.at(flag) : "";
}

absl::StatusOr<std::string> Arguments::Require(std::string_view flag) const {
  if (!Has(flag)) return BadInput("--", flag, " is required; see --help");
  return Get(flag);
}

absl::StatusOr<uint32_t> Arguments::Number(std::string_view flag,
                                           uint32_t fallback) const {
  uint32_t number = fallback;
  if (Has(flag) && !absl::SimpleAtoi(Get(flag), &number)) {
    return BadInput("--", flag, " takes a whole number below 2^32");
  }
  return number;
}

absl::StatusOr<int> Arguments::Choice(
    std::string_view flag, const std::vector<std::string_view>& choices) const {
  if (!Has(flag)) return 0;
  const auto found =
      std::ranges::find(choices, Simplified(Get(flag)), Simplified);
  if (found == choices.end()) {
    return BadInput("--", flag, " takes ", absl::StrJoin(choices, " or "));
  }
  return static_cast<int>(found - choices.begin()) + 1;
}

}  // namespace isokex::cli
