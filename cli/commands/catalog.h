// Every command, with its flags and its help. Each operation of the contract
// is a command, whose flags and operands follow from the table of fields.

#ifndef ISOKEX_CLI_COMMANDS_CATALOG_H_
#define ISOKEX_CLI_COMMANDS_CATALOG_H_

#include <span>
#include <string_view>

#include "cli/output/exit_code.h"

namespace isokex::cli {

// Runs the command that the words name, or prints the help that they ask for.
Outcome RunCommand(std::span<const std::string_view> words);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_COMMANDS_CATALOG_H_
