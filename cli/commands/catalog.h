// Every command, with its flags and its help. Each operation of the contract
// is a command, whose flags and operands follow from the table of fields.

#ifndef ISOKEX_CLI_COMMANDS_CATALOG_H_
#define ISOKEX_CLI_COMMANDS_CATALOG_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/flags/arguments.h"

namespace isokex::cli {

struct Command {
  std::string name;
  std::string_view rpc;  // Another name for it; empty if it has no RPC.
  std::string_view summary;
  // Null for a plain Call of the RPC. The rest then follows from its fields.
  Outcome (*run)(const Arguments&) = nullptr;
  std::string operands;  // As the help shows them.
  size_t min_operands = 0;
  size_t max_operands = 0;
  std::string flag_names;  // With spaces between.

  std::vector<Flag> Flags() const;
  std::string Help() const;
};

// Null if there is none.
const Command* FindCommand(std::string_view name);
std::string Overview();

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_COMMANDS_CATALOG_H_
