// isokex batch, which runs a Batch in JSON or any number of lines.

#ifndef ISOKEX_CLI_BATCH_BATCH_H_
#define ISOKEX_CLI_BATCH_BATCH_H_

#include "cli/flags/arguments.h"
#include "cli/output/exit_code.h"

namespace isokex::cli {

Outcome Batch(const Arguments& arguments);
// This is the part of it that --lines selects.
Outcome BatchLines(const Arguments& arguments);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_BATCH_BATCH_H_
