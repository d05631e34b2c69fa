// Where the audit log's bytes go: a file that may be rotated or fill its disk,
// a named pipe whose reader may come and go, or standard output.

#ifndef ISOKEX_SERVICE_AUDIT_AUDIT_FILE_H_
#define ISOKEX_SERVICE_AUDIT_AUDIT_FILE_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"

namespace isokex {

// For one thread at a time.
class AuditFile {
 public:
  explicit AuditFile(std::string path) : path_(std::move(path)) {}
  AuditFile(const AuditFile&) = delete;
  AuditFile& operator=(const AuditFile&) = delete;
  ~AuditFile();

  // Opens or creates what is at the path now, unless that is open already.
  // UNAVAILABLE for a named pipe that has no reader.
  absl::Status FollowPath();

  // Follows the path and writes whole lines, which may block for any time. A
  // write that fails is taken back out of a file.
  absl::Status Append(std::string_view lines);

 private:
  absl::Status WriteAll(std::string_view bytes);
  bool TakeBack(size_t bytes) const;

  const std::string path_;
  int descriptor_ = -1;
  bool ends_mid_line_ = false;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_AUDIT_AUDIT_FILE_H_
