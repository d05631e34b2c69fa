// Runs a program that the operator has named, without a shell, and reads what
// it writes. Its words and its output may be secret, so no error quotes them.

#ifndef ISOKEX_BASE_PROCESS_OTHER_PROGRAM_H_
#define ISOKEX_BASE_PROCESS_OTHER_PROGRAM_H_

#include <atomic>
#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"

namespace isokex {

class OtherProgram {
 public:
  // Splits a command into words at white space. Quotes and backslashes work as
  // in a shell. Nothing is expanded, so what only a shell would understand,
  // such as a pipe or a variable, is refused.
  static absl::StatusOr<OtherProgram> Parse(std::string_view command);

  const std::vector<std::string>& words() const { return words_; }

  // Returns its standard output, if it exits with 0. It gets this process's
  // environment, the folder that was current in Parse, and no input, and what
  // it writes to standard error is discarded. At either limit, or once
  // `cancelled` is set, it is killed along with its children.
  absl::StatusOr<SecretBytes> Output(size_t max_bytes,
                                     std::chrono::milliseconds time_limit,
                                     const std::atomic<bool>& cancelled) const;

 private:
  OtherProgram() = default;

  std::vector<std::string> words_;
  std::string folder_;
};

}  // namespace isokex

#endif  // ISOKEX_BASE_PROCESS_OTHER_PROGRAM_H_
