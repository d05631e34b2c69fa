#include "cli/flags/arguments.h"

#include <algorithm>

#include "absl/status/status_macros.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "base/errors.h"
#include "base/spelling.h"

namespace isokex::cli {

absl::StatusOr<Arguments> Arguments::Parse(
    std::span<const std::string_view> words, std::span<const Flag> flags) {
  Arguments parsed;
  ABSL_ASSIGN_OR_RETURN(parsed.line_,
                        ParseCommandLine(words, flags, Overrides::kRefused));
  for (const auto& [name, value] : parsed.line_.values) {
    // A message's context may well be empty.
    const bool is_context = name.starts_with("info") || name.starts_with("aad");
    if (value.empty() && !is_context)
      return BadInput("--", name, " needs a value");
  }
  // Standard input can be read only once.
  const auto from_input =
      std::ranges::count(parsed.operands(), "-") +
      std::ranges::count_if(parsed.line_.values, [](const auto& flag) {
        return flag.second == "-" && !flag.first.ends_with("out");
      });
  if (from_input > 1) return BadInput("only one file can be '-'");
  return parsed;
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
