// Turns lines of isokex batch --lines into the lines of their results.

#ifndef ISOKEX_CLI_BATCH_RECORDS_H_
#define ISOKEX_CLI_BATCH_RECORDS_H_

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/batch/line_reader.h"
#include "cli/batch/operation_json.h"
#include "cli/service/service.h"
#include "core/suite.h"

namespace isokex::cli {

struct Counts {
  void Add(const v1::Result& result);
  void Add(const Counts& other);

  uint64_t records = 0;
  // Of failures, and of keys that were found invalid.
  std::map<std::string, uint64_t> reasons;
};

struct Answers {
  std::string text;  // A line for each record.
  Counts counts;
  std::set<const SuiteInfo*> suites;
};

// The id that a line's result will have, even if the line is bad.
std::string IdOf(const NumberedLine& line);

// A bad line gets a failed Result. An error means that the service gave no
// answer. One that is overloaded is waited for without end, and one that has
// become unavailable for `patience`.
absl::StatusOr<Answers> AnswerLines(std::span<const NumberedLine> lines,
                                    const OperationDefaults& defaults,
                                    Service& service, absl::Duration patience);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_BATCH_RECORDS_H_
