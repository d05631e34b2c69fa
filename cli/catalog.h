// Every command, with its flags and its help.

#ifndef ISOKEX_CLI_CATALOG_H_
#define ISOKEX_CLI_CATALOG_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.h"
#include "cli/commands/commands.h"

namespace isokex::cli {

struct Command {
  std::string_view name;
  std::string_view rpc;  // Another name for it; empty if it has no RPC.
  std::string_view summary;
  std::string_view operands;  // As the help shows them.
  size_t min_operands;
  size_t max_operands;
  std::string_view flag_names;       // With spaces between.
  Outcome (*run)(const Arguments&);  // Null for a plain Call of the RPC.

  std::vector<Flag> Flags() const;
  std::string Help() const;
};

// Null if there is none.
const Command* FindCommand(std::string_view name);
std::string Overview();

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_CATALOG_H_
