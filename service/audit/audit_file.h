// The audit log's bytes go to a file that may be rotated or fill its disk, to a
// named pipe whose reader may come and go, or to standard output. This class
// keeps each line whole on all of them.

#ifndef ISOKEX_SERVICE_AUDIT_AUDIT_FILE_H_
#define ISOKEX_SERVICE_AUDIT_AUDIT_FILE_H_

#include <sys/types.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"

namespace isokex {

// Only one thread at a time may use it.
class AuditFile {
 public:
  explicit AuditFile(std::string path) : path_(std::move(path)) {}
  AuditFile(const AuditFile&) = delete;
  AuditFile& operator=(const AuditFile&) = delete;
  ~AuditFile();

  // Opens or creates what is at the path now, unless that is open already. It
  // returns UNAVAILABLE for a named pipe that has no reader.
  absl::Status FollowPath();

  // Follows the path and writes whole lines, which may block for any time. In a
  // regular file they are on the disk when it returns OK, and otherwise they
  // are taken back out.
  absl::Status Append(std::string_view lines);

 private:
  absl::Status AppendToFile(std::string_view lines, off_t size);
  absl::Status AppendToStream(std::string_view lines);
  // This adds to `done` the bytes that it has written, even if it then fails.
  absl::Status WriteAll(std::string_view bytes, size_t& done) const;
  bool FileEndsMidLine(off_t size) const;
  void TakeBack(size_t bytes) const;

  const std::string path_;
  int descriptor_ = -1;
  bool shares_standard_error_ = false;
  // A regular file of this size is known to end with a whole line.
  off_t whole_size_ = 0;
  bool stream_ends_mid_line_ = false;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_AUDIT_AUDIT_FILE_H_
