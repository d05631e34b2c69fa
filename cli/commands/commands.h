// The code behind each command of isokex. Each is in the file of its name, and
// cli/commands/catalog.cc gives it its flags and its help.

#ifndef ISOKEX_CLI_COMMANDS_COMMANDS_H_
#define ISOKEX_CLI_COMMANDS_COMMANDS_H_

#include <string_view>

#include "cli/flags/arguments.h"
#include "cli/output/exit_code.h"

namespace isokex::cli {

// Makes one call of an RPC that takes keys and returns keys, such as
// "Encapsulate".
Outcome Call(std::string_view rpc, const Arguments& arguments);

Outcome Convert(const Arguments& arguments);
Outcome Demo(const Arguments& arguments);
Outcome EditKeyring(const Arguments& arguments);
Outcome Health(const Arguments& arguments);
Outcome Inspect(const Arguments& arguments);
Outcome Kat(const Arguments& arguments);
Outcome Suites(const Arguments& arguments);
Outcome Trace(const Arguments& arguments);
Outcome Validate(const Arguments& arguments);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_COMMANDS_COMMANDS_H_
