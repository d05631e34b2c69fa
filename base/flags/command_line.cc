#include "base/flags/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/errors.h"
#include "base/version.h"

namespace isokex {
namespace {

// This goes before each value and operand, so that CLI11 passes it on as it was
// typed. Otherwise "--name=" would take the next word for its value, and
// "[[aa]]" would become "[a]". A value that comes back without it is a flag
// that CLI11 took for a missing value.
constexpr std::string_view kLiteral = ":";

std::string MarkLiteral(std::string_view word) {
  if (word == "-h") return std::string(word);
  if (!word.starts_with("--")) return absl::StrCat(kLiteral, word);
  std::string flag(word);
  if (const size_t equals = flag.find('='); equals != std::string::npos)
    flag.insert(equals + 1, kLiteral);
  return flag;
}

// Returns the name, and then its forms with dashes and underscores between its
// words. CLI11 can ignore case and underscores, but not dashes.
std::vector<std::string> NamesFor(std::string_view prefix,
                                  std::string_view name) {
  std::vector<std::string> names = {std::string(prefix)};
  char previous = 0;
  for (const char c : name) {
    const bool joins = c == '-' || c == '_';
    const bool starts_word =
        absl::ascii_isupper(c) && absl::ascii_islower(previous);
    for (size_t i = 0, count = names.size(); i < count; ++i) {
      if (joins) names.push_back(names[i] + (c == '-' ? '_' : '-'));
      if (starts_word) names.push_back(names[i] + '-' + c);
      names[i] += c;
    }
    previous = c;
  }
  return names;
}

// CLI11's own help would list every one of those names.
class FirstNamesOnly final : public CLI::Formatter {
 public:
  FirstNamesOnly() {
    column_width(32);
    right_column_width(48);
    long_option_alignment_ratio(6.0F / 32);
  }
  std::string make_option_name(const CLI::Option* option,
                               bool /*positional*/) const override {
    return option->get_name();
  }
  std::string make_subcommand(const CLI::App* command) const override {
    return absl::StrFormat("  %-14s %s\n", command->get_name(),
                           command->get_description());
  }
};

// Sets up one CLI::App, and collects what it parses.
class Reader {
 public:
  explicit Reader(const Program& program)
      : program_(program),
        app_(std::string(program.syntax.summary), program.syntax.name) {
    // CLI11's error for words that are left over would quote them.
    app_.allow_extras()->ignore_case()->ignore_underscore();
    app_.formatter(std::make_shared<FirstNamesOnly>());
    app_.option_defaults()->ignore_case()->ignore_underscore();
    app_.usage(Usage(program.syntax.name, program.syntax));
    for (size_t i = 0; i < program.commands.size(); ++i) AddCommand(i);
    AddFlags(app_, program.syntax);
    app_.footer(std::string(program.notes));
    app_.set_version_flag("--version",
                          absl::StrCat(program.syntax.name, " ", kVersion));
    app_.add_flag_callback("--help-json", [this] { line_.text = Table(); })
        ->group("");
  }

  absl::StatusOr<CommandLine> Read(std::span<const std::string_view> words) && {
    const auto flags_end = std::ranges::find(words, "--");
    // CLI11 takes the words in reverse. A last flag that lacks its value takes
    // this one, and is then reported by name.
    std::vector<std::string> reversed = {"--"};
    for (auto word = flags_end; word != words.begin();) {
      --word;
      const bool names_command =
          word == words.begin() && !program_.commands.empty();
      reversed.push_back(names_command ? std::string(*word)
                                       : MarkLiteral(*word));
    }
    try {
      app_.parse(reversed);
    } catch (const CLI::CallForHelp&) {
      line_.text = app_.help();
    } catch (const CLI::CallForVersion&) {
      line_.text = app_.version() + "\n";
    } catch (const CLI::ParseError& error) {
      return BadInput("cannot parse the flags: ", error.get_name());
    }
    if (!line_.text.empty()) return std::move(line_);
    const bool has_command = !app_.get_subcommands().empty();
    if (!has_command && !program_.commands.empty())
      return BadInput("the first word must be a command; see --help");
    ABSL_RETURN_IF_ERROR(fault_);
    ABSL_RETURN_IF_ERROR(TakeOperands(
        has_command ? program_.commands[line_.command] : program_.syntax,
        {flags_end + (flags_end == words.end() ? 0 : 1), words.end()}));
    return std::move(line_);
  }

 private:
  static std::string Usage(std::string_view start, const Syntax& syntax) {
    return absl::StrCat("Usage: ", start,
                        syntax.flags.empty() ? "" : " [FLAG]...",
                        syntax.operands.empty() ? "" : " ", syntax.operands);
  }

  void AddCommand(size_t index) {
    const Syntax& syntax = program_.commands[index];
    CLI::App* command =
        app_.add_subcommand(syntax.name, std::string(syntax.summary));
    command->group("COMMANDS")
        ->usage(Usage(absl::StrCat(program_.syntax.name, " ", syntax.name),
                      syntax));
    for (const std::string_view name :
         {std::string_view(syntax.name), syntax.alias}) {
      for (const std::string& alias : NamesFor("", name)) {
        if (!alias.empty()) command->alias(alias);
      }
    }
    // Adding every command's flags would slow down each start.
    command->preparse_callback([this, command, index](size_t /*words*/) {
      line_.command = index;
      AddFlags(*command, program_.commands[index]);
    });
  }

  void AddFlags(CLI::App& app, const Syntax& syntax) {
    for (const Flag& flag : syntax.flags) {
      const std::string names = absl::StrJoin(NamesFor("--", flag.name), ",");
      CLI::Option* option =
          flag.value.empty()
              ? app.add_flag(names)
              : app.add_option(names)
                    ->type_name(std::string(flag.value))
                    ->default_str(std::string(flag.default_value));
      option->description(std::string(flag.help))
          ->trigger_on_parse()
          ->each([this, &flag](const std::string& value) {
            fault_.Update(Take(flag, value));
          });
      if (!flag.value.empty() || program_.overrides == Overrides::kRefused)
        continue;
      const std::string negated = absl::StrCat("no_", flag.name);
      app.add_flag(absl::StrJoin(NamesFor("--", negated), ","))
          ->group("")
          ->trigger_on_parse()
          ->each([this, &flag](const std::string& value) {
            if (value.starts_with(kLiteral))
              fault_.Update(BadInput("--no", flag.name, " takes no value"));
            line_.values[flag.name] = "false";
          });
    }
  }

  absl::Status Take(const Flag& flag, std::string_view value) {
    const bool typed = absl::ConsumePrefix(&value, kLiteral);
    if (!typed && !flag.value.empty()) {
      return BadInput("--", flag.name, " needs a value, as in --", flag.name,
                      "=", flag.value);
    }
    if (program_.overrides == Overrides::kRefused) {
      if (typed && flag.value.empty())
        return BadInput("--", flag.name, " takes no value");
      if (line_.values.contains(flag.name))
        return BadInput("--", flag.name, " is given twice");
    }
    line_.values[flag.name] = value;
    return absl::OkStatus();
  }

  absl::Status TakeOperands(const Syntax& syntax,
                            std::span<const std::string_view> after_flags) {
    for (const std::string& extra : app_.remaining(/*recurse=*/true)) {
      if (extra == "--") continue;
      const std::string_view word = absl::StripPrefix(extra, kLiteral);
      if (word.starts_with('-') && word != "-") return UnknownFlag(word);
      line_.operands.emplace_back(word);
    }
    line_.operands.insert(line_.operands.end(), after_flags.begin(),
                          after_flags.end());
    if (line_.operands.size() >= syntax.min_operands &&
        line_.operands.size() <= syntax.max_operands) {
      return absl::OkStatus();
    }
    if (syntax.max_operands == 0) return NotAFlag();
    return BadInput(syntax.name, " takes ", syntax.operands, "; see --help");
  }

  static absl::Status NotAFlag() {
    return BadInput("expected a flag of the form --name=value; see --help");
  }

  static absl::Status UnknownFlag(std::string_view word) {
    // A longer word could be a key in base64url, which may start with a dash.
    constexpr size_t kMaxQuotedBytes = 32;
    const std::string_view name = word.substr(0, word.find('='));
    if (name.size() > kMaxQuotedBytes || name.find(' ') != name.npos)
      return NotAFlag();
    return BadInput("unknown flag ", name, "; see --help");
  }

  static nlohmann::json TableOf(const Syntax& syntax) {
    nlohmann::json flags = nlohmann::json::array();
    for (const Flag& flag : syntax.flags) {
      flags.push_back({{"name", flag.name},
                       {"value", flag.value},
                       {"help", flag.help},
                       {"default", flag.default_value}});
    }
    return {{"name", syntax.name},
            {"summary", syntax.summary},
            {"operands", syntax.operands},
            {"flags", flags}};
  }

  std::string Table() const {
    nlohmann::json table = TableOf(program_.syntax);
    table["notes"] = program_.notes;
    nlohmann::json& commands = table["commands"] = nlohmann::json::array();
    for (const Syntax& command : program_.commands)
      commands.push_back(TableOf(command));
    return table.dump() + "\n";
  }

  const Program& program_;
  CLI::App app_;
  CommandLine line_;
  absl::Status fault_;  // This is the first fault among the flags.
};

}  // namespace

absl::StatusOr<CommandLine> ParseCommandLine(
    const Program& program, std::span<const std::string_view> words) {
  return Reader(program).Read(words);
}

}  // namespace isokex
