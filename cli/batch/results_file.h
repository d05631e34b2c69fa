// The --out of isokex batch --lines, whose n-th line answers the n-th record.
//
// A second file beside it, with ".job" after the name, holds the Job and then a
// RecordMark for each result. A mark is written before its result, so a killed
// run leaves no result without one.

#ifndef ISOKEX_CLI_BATCH_RESULTS_FILE_H_
#define ISOKEX_CLI_BATCH_RESULTS_FILE_H_

#include <unistd.h>

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cli/batch/job.h"
#include "cli/batch/line_reader.h"
#include "cli/batch/records.h"

namespace isokex::cli {

class ResultsFile {
 public:
  ResultsFile() = default;
  ResultsFile(const ResultsFile&) = delete;
  ResultsFile& operator=(const ResultsFile&) = delete;
  // Removes the files that it created, unless there are results or it finished.
  ~ResultsFile();

  // Creates the file, or with `resumes` opens one that exists, and changes
  // nothing in it. "-" is standard output. It never waits.
  absl::Status Open(const std::string& path, bool resumes);

  // Passes over the records of `input` that have their results here, returns
  // their counts, and cuts off a last line that was left unfinished. It fails,
  // and changes nothing, unless every line is a result of this job.
  absl::StatusOr<Counts> Start(const Job& job, LineReader& input);

  absl::Status Append(const Answers& answers);
  // Returns when the disk has the results and the file's name.
  absl::Status Finish();

 private:
  struct File {
    // Refuses all but a regular file.
    absl::Status Open(const std::string& name, bool may_exist);
    absl::Status CheckIsPrivate() const;
    bool IsSameAs(int other) const;
    uint64_t Size() const;
    // Returns fewer bytes at the end of the file.
    absl::StatusOr<std::string> Read(uint64_t start, size_t bytes) const;

    std::string path;  // This is empty for standard output.
    int descriptor = -1;
    bool is_new = false;
  };

  absl::StatusOr<Counts> CatchUp(LineReader& input);

  File results_;
  File marks_;
  bool finished_ = false;
};

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_BATCH_RESULTS_FILE_H_
