#include "base/flags/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstddef>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/errors.h"
#include "base/spelling.h"

namespace isokex {
namespace {

// Goes before each value and operand, so that CLI11 passes it on as it was
// typed. Otherwise "--name=" would take the next word for its value, and
// "[[aa]]" would become "[a]". A value that comes back without it is a flag
// that CLI11 took for a missing value.
constexpr std::string_view kLiteral = ":";

std::string LongName(std::string_view name) { return "--" + Simplified(name); }

std::string_view BeforeEquals(std::string_view word) {
  return word.substr(0, word.find('='));
}

// CLI11 can ignore the case and the underscores of a name but not its dashes,
// so each flag reaches it in the one spelling of LongName.
std::vector<std::string> Respell(const CLI::App& app,
                                 std::span<const std::string_view> words) {
  std::vector<std::string> respelled;
  bool value_expected = false;
  for (const std::string_view word : words) {
    const std::string_view name = BeforeEquals(word);
    const bool bare = name == word;
    const CLI::Option* flag = word.starts_with(value_expected ? "--" : "-")
                                  ? app.get_option_no_throw(LongName(name))
                                  : nullptr;
    // "--noname=value" is left as it is, since it names no flag.
    if (flag == nullptr || (!bare && flag->check_fname(Simplified(name)))) {
      respelled.push_back(
          absl::StrCat(word.starts_with("--") ? "" : kLiteral, word));
    } else if (bare) {
      respelled.push_back(LongName(name));
    } else {
      respelled.push_back(absl::StrCat(LongName(name), "=", kLiteral,
                                       word.substr(name.size() + 1)));
    }
    value_expected = flag != nullptr && bare && flag->get_expected() > 0;
  }
  return respelled;
}

absl::Status UnknownFlag(std::string_view word) {
  // Anything longer could be a key in base64url, which may start with a dash.
  constexpr size_t kMaxQuotedBytes = 32;
  const std::string_view name = BeforeEquals(word);
  if (name.size() > kMaxQuotedBytes || name.find(' ') != name.npos) {
    return NotAFlag();
  }
  return BadInput("unknown flag ", name, "; see --help");
}

absl::StatusOr<std::string> ValueOf(const Flag& flag, const CLI::Option& given,
                                    Overrides overrides) {
  std::string_view value;
  for (const std::string& each : given.results()) {
    value = each;
    const bool typed = absl::ConsumePrefix(&value, kLiteral);
    if (!typed && !flag.value.empty()) {
      return BadInput("--", flag.name, " needs a value, as in --", flag.name,
                      "=", flag.value);
    }
    if (typed && flag.value.empty() && overrides == Overrides::kRefused) {
      return BadInput("--", flag.name, " takes no value");
    }
  }
  if (given.count() > 1 && overrides == Overrides::kRefused) {
    return BadInput("--", flag.name, " is given twice");
  }
  return std::string(value);
}

}  // namespace

absl::StatusOr<CommandLine> ParseCommandLine(
    std::span<const std::string_view> words, std::span<const Flag> flags,
    Overrides overrides) {
  CLI::App app;
  app.set_help_flag();
  // CLI11's own error for words that are left over would quote them.
  app.allow_extras();
  for (const Flag& flag : flags) {
    const std::string name = LongName(flag.name);
    if (!flag.value.empty()) {
      app.add_option(name)->take_last();
    } else if (overrides == Overrides::kAllowed) {
      app.add_flag(absl::StrCat(name, ",!--no", Simplified(flag.name)));
    } else {
      app.add_flag(name);
    }
  }

  const auto flags_end = std::ranges::find(words, "--");
  std::vector<std::string> respelled = Respell(app, {words.begin(), flags_end});
  // A last flag that lacks its value takes this, and is then reported by name.
  respelled.emplace_back("--");
  try {
    app.parse(std::vector(respelled.rbegin(), respelled.rend()));
  } catch (const CLI::ParseError& error) {
    return BadInput("cannot parse the flags: ", error.get_name());
  }

  CommandLine parsed;
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    const std::string_view word = absl::StripPrefix(extra, kLiteral);
    if (word.starts_with('-') && word != "-") return UnknownFlag(word);
    parsed.operands.emplace_back(word);
  }
  if (flags_end != words.end()) {
    parsed.operands.insert(parsed.operands.end(), flags_end + 1, words.end());
  }
  for (const Flag& flag : flags) {
    const CLI::Option& given = *app.get_option(LongName(flag.name));
    if (given.empty()) continue;
    ABSL_ASSIGN_OR_RETURN(parsed.values[flag.name],
                          ValueOf(flag, given, overrides));
  }
  return parsed;
}

absl::Status NotAFlag() {
  return BadInput("expected a flag of the form --name=value; see --help");
}

}  // namespace isokex
