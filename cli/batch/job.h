// Tells one run of isokex batch --lines from another, so that --resume never
// joins two. A job is an input together with the flags that shape its results.

#ifndef ISOKEX_CLI_BATCH_JOB_H_
#define ISOKEX_CLI_BATCH_JOB_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "cli/batch/operation_json.h"
#include "cli/flags/arguments.h"
#include "keys/keyring.h"

namespace isokex::cli {

// A digest is the start of a SHA-256, which is enough to catch mistakes.
using Digest = uint64_t;
Digest DigestOf(std::string_view bytes);

// This and RecordMark are stored as they lie in memory.
struct Job {
  // This covers the suite, the role, the private key, and the keyring with its
  // callers. The way to a server may change between runs.
  Digest flags = 0;
  // This covers all of the input. It is 0 for a pipe, which cannot be read
  // ahead.
  Digest input = 0;
};

// The keyring may be null. The input's position stays as it is.
absl::StatusOr<Job> IdentifyJob(const Arguments& arguments,
                                const OperationDefaults& defaults,
                                const Keyring* keyring, int input);

// A mark ties one line of the results to the line that it answers.
struct RecordMark {
  Digest line = 0;
  Digest result = 0;
  uint64_t result_bytes = 0;  // The line's end counts too.
};

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_BATCH_JOB_H_
