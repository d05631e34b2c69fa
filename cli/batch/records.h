// Turns lines of isokex batch --lines into the lines of their results.

#ifndef ISOKEX_CLI_BATCH_RECORDS_H_
#define ISOKEX_CLI_BATCH_RECORDS_H_

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/batch/job.h"
#include "cli/batch/line_reader.h"
#include "cli/batch/operation_json.h"
#include "core/suite.h"

namespace isokex::cli {

struct Counts {
  void Add(const v1::Result& result);
  void Add(const Counts& other);

  uint64_t records = 0;
  // This counts failures, and keys that were found invalid.
  std::map<std::string, uint64_t> reasons;
};

struct Answers {
  std::string text;  // It has a line for each record.
  std::vector<RecordMark> marks;
  Counts counts;
  std::set<const SuiteInfo*> suites;
};

// A runner returns a result for each operation, and may take their content.
using BatchRunner =
    std::function<absl::StatusOr<v1::BatchResponse>(v1::BatchRequest&)>;

// A bad line gets a failed Result. An error means that the runner failed.
absl::StatusOr<Answers> AnswerLines(std::span<const NumberedLine> lines,
                                    const OperationDefaults& defaults,
                                    const BatchRunner& run);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_BATCH_RECORDS_H_
