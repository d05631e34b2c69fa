// The code behind each command of isokex. Each is in the file of its name, and
// cli/catalog.cc gives it its flags and its help.

#ifndef ISOKEX_CLI_COMMANDS_COMMANDS_H_
#define ISOKEX_CLI_COMMANDS_COMMANDS_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "cli/arguments.h"
#include "cli/errors.h"

namespace isokex::cli {

// A command that ran to its end has printed its result, and gives its exit
// code. An error is printed by main.
using Outcome = absl::StatusOr<Exit>;

// One call of an RPC that takes keys and returns keys, such as "Encapsulate".
Outcome Call(std::string_view rpc, const Arguments& arguments);

Outcome Batch(const Arguments& arguments);
// For batch --lines, in cli/lines/.
Outcome BatchLines(const Arguments& arguments);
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
