// The --out of isokex batch --lines. Its n-th line answers the n-th record, so
// the file itself says how far a run has come.

#ifndef ISOKEX_CLI_BATCH_RESULTS_FILE_H_
#define ISOKEX_CLI_BATCH_RESULTS_FILE_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cli/batch/line_reader.h"
#include "cli/batch/records.h"

namespace isokex::cli {

class ResultsFile {
 public:
  ResultsFile() = default;
  ResultsFile(const ResultsFile&) = delete;
  ResultsFile& operator=(const ResultsFile&) = delete;
  ~ResultsFile();

  // Creates the file, unless it may exist already. "-" is standard output.
  absl::Status Open(const std::string& path, bool may_exist);

  // Passes over the records of `input` that have their results here, and cuts
  // off a last line that was left unfinished. Fails, and changes nothing, if
  // the results are not those of this input.
  absl::StatusOr<Counts> CatchUp(LineReader& input);

  absl::Status Append(std::string_view lines);
  // Until the disk has it all.
  absl::Status Finish();
  // Removes the file if nothing has been written to it.
  void RemoveIfEmpty();

 private:
  std::string path_;
  int descriptor_ = -1;
};

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_BATCH_RESULTS_FILE_H_
