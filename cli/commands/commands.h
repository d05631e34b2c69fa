// The commands, each in the file of its name.

#ifndef ISOKEX_CLI_COMMANDS_COMMANDS_H_
#define ISOKEX_CLI_COMMANDS_COMMANDS_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "cli/arguments.h"
#include "cli/errors.h"

namespace isokex::cli {

using Outcome = absl::StatusOr<Exit>;

// One call of an RPC that takes keys and returns keys, such as "Encapsulate".
Outcome Call(std::string_view rpc, const Arguments& arguments);

Outcome Batch(const Arguments& arguments);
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
