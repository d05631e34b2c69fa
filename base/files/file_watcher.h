// Reloads a set of files that belong together when their content changes.

#ifndef ISOKEX_BASE_FILES_FILE_WATCHER_H_
#define ISOKEX_BASE_FILES_FILE_WATCHER_H_

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

// It compares content, not times or inodes, and so sees a swapped symlink as it
// sees any other change. It is not thread-safe.
class FileWatcher {
 public:
  // The files' contents come in the order of their paths.
  using Contents = std::vector<SecretBytes>;
  // Puts the contents into use. If it fails, it must have changed nothing.
  using Apply = std::function<absl::Status(const Contents&)>;

  FileWatcher(std::vector<std::string> paths, Apply apply)
      : paths_(std::move(paths)), apply_(std::move(apply)) {}

  absl::Status LoadNow();

  // Applies a change once two polls in a row agree, so that files caught half
  // written are left alone. Returns nothing if nothing was applied, or if the
  // same bad files failed again.
  std::optional<absl::Status> Poll();
  // Says whether the last poll saw a change that the next one may confirm.
  bool is_unsettled() const { return last_read_ != last_tried_; }

 private:
  absl::StatusOr<Contents> Read() const;
  absl::Status ApplyLastRead();

  std::vector<std::string> paths_;
  Apply apply_;
  absl::StatusOr<Contents> last_read_;
  absl::StatusOr<Contents> last_tried_;
  bool failing_ = false;
};

}  // namespace isokex

#endif  // ISOKEX_BASE_FILES_FILE_WATCHER_H_
