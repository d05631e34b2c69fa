// Reads a command line against a program's table of commands and flags, for the
// server and for the command. CLI11 does the parsing and writes the help. It is
// slow to compile, so only command_line.cc includes it.

#ifndef ISOKEX_BASE_FLAGS_COMMAND_LINE_H_
#define ISOKEX_BASE_FLAGS_COMMAND_LINE_H_

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace isokex {

struct Flag {
  std::string_view name;  // It is written without the leading dashes.
  // The help shows this for the value, as in "FILE" or "alice|bob". A switch
  // has none.
  std::string_view value;
  std::string_view help;
  std::string_view default_value;  // This is only shown, and not filled in.
};

// This says what a program or one of its commands takes.
struct Syntax {
  std::string name;
  std::string_view alias;  // A command may have a second name.
  std::string_view summary;
  std::vector<Flag> flags;
  std::string operands;  // The help shows this, as in "FILE [ID]".
  size_t min_operands = 0;
  size_t max_operands = 0;
};

enum class Overrides {
  // A flag may be given only once, and a switch takes no value.
  kRefused,
  // The last use of a flag wins. A switch also takes "--name=value", and
  // "--noname" sets it to "false".
  kAllowed,
};

struct Program {
  Syntax syntax;
  std::string_view notes;  // They end the program's help.
  // If there are any, the first word must name one.
  std::vector<Syntax> commands;
  Overrides overrides = Overrides::kRefused;
};

struct CommandLine {
  // This answers --help, --version, or --help-json, which gives the whole table
  // for man pages and completions. If it is not empty, the program prints it
  // and does nothing else.
  std::string text;
  size_t command = 0;  // This is an index into Program::commands.
  // These are the flags that were given, by name. A bare switch holds "true".
  std::map<std::string_view, std::string> values;
  std::vector<std::string> operands;
};

// Takes "--name value" and "--name=value" anywhere before "--". Case does not
// matter in a name, nor whether a dash, an underscore or nothing joins its
// words. No error quotes a value or an operand, which could be a key.
absl::StatusOr<CommandLine> ParseCommandLine(
    const Program& program, std::span<const std::string_view> words);

}  // namespace isokex

#endif  // ISOKEX_BASE_FLAGS_COMMAND_LINE_H_
