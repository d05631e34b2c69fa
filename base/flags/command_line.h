// Splits a command line into flags and operands, for the server and for the
// command. CLI11 does the parsing. It is slow to compile, so only
// command_line.cc includes it.

#ifndef ISOKEX_BASE_FLAGS_COMMAND_LINE_H_
#define ISOKEX_BASE_FLAGS_COMMAND_LINE_H_

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace isokex {

struct Flag {
  std::string_view name;   // Without the leading dashes.
  std::string_view value;  // Its name in the help; empty for a switch.
  std::string_view help;
};

struct CommandLine {
  // The flags that were given, by Flag::name. A bare switch holds "true".
  std::map<std::string_view, std::string> values;
  std::vector<std::string> operands;
};

enum class Overrides {
  // A flag may be given only once, and a switch takes no value.
  kRefused,
  // The last use of a flag wins. A switch also takes "--name=value", and
  // "--noname" sets it to "false".
  kAllowed,
};

// Takes "--name value" and "--name=value" anywhere before "--". Case, dashes
// and underscores in a name do not matter. No error quotes a value or an
// operand, which could be a key.
absl::StatusOr<CommandLine> ParseCommandLine(
    std::span<const std::string_view> words, std::span<const Flag> flags,
    Overrides overrides);

// The error for a word that should have been a flag.
absl::Status NotAFlag();

}  // namespace isokex

#endif  // ISOKEX_BASE_FLAGS_COMMAND_LINE_H_
