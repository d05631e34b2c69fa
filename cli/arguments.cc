#include "cli/arguments.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "service/base/errors.h"
#include "service/base/spelling.h"

namespace isokex::cli {

absl::StatusOr<Arguments> Arguments::Parse(
    std::span<const std::string_view> words, std::span<const Flag> flags) {
  Arguments parsed;
  bool flags_ended = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (flags_ended || word == "-" || !word.starts_with('-')) {
      parsed.operands_.emplace_back(word);
      continue;
    }
    if (word == "--") {
      flags_ended = true;
      continue;
    }
    const std::string_view name = word.substr(0, word.find('='));
    const auto flag = std::ranges::find_if(flags, [&](const Flag& known) {
      return Simplified(known.name) == Simplified(name);
    });
    if (flag == flags.end()) {
      return BadInput("this command has no flag ", name.substr(0, 24),
                      "; see --help");
    }
    std::string_view value;
    if (name.size() < word.size()) {
      if (flag->value.empty()) return BadInput(name, " takes no value");
      value = word.substr(name.size() + 1);
    } else if (!flag->value.empty() && i + 1 < words.size() &&
               !words[i + 1].starts_with("--")) {
      value = words[++i];
    }
    if (!flag->value.empty() && value.empty()) {
      return BadInput(name, " needs a value: ", flag->value);
    }
    if (!parsed.values_.emplace(flag->name, value).second) {
      return BadInput(name, " is given twice");
    }
  }
  const auto from_input =
      std::ranges::count(parsed.operands_, "-") +
      std::ranges::count_if(
          parsed.values_, [](const auto& flag) { return flag.second == "-"; });
  if (from_input > 1) return BadInput("only one file can be '-'");
  return parsed;
}

std::string Arguments::Get(std::string_view flag) const {
  return Has(flag) ? values_.at(flag) : "";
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
  const auto found = std::ranges::find(choices, Simplified(Get(flag)));
  if (found == choices.end()) {
    return BadInput("--", flag, " takes ", absl::StrJoin(choices, " or "));
  }
  return static_cast<int>(found - choices.begin()) + 1;
}

}  // namespace isokex::cli
