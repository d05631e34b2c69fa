#include "base/files/file_watcher.h"

#include "absl/status/status_macros.h"
#include "base/files/text_file.h"

namespace isokex {

absl::Status FileWatcher::LoadNow() {
  last_read_ = Read();
  return ApplyLastRead();
}

std::optional<absl::Status> FileWatcher::Poll() {
  if (absl::StatusOr<Contents> now = Read(); now != last_read_) {
    last_read_ = std::move(now);
    return std::nullopt;
  }
  const bool changed = is_unsettled();
  // Bad files are tried again: a certificate may not have been valid yet.
  if (!changed && !failing_) return std::nullopt;
  absl::Status outcome = ApplyLastRead();
  if (!changed && failing_) return std::nullopt;
  return outcome;
}

absl::StatusOr<FileWatcher::Contents> FileWatcher::Read() const {
  Contents contents;
  for (const std::string& path : paths_) {
    ABSL_ASSIGN_OR_RETURN(contents.emplace_back(), ReadSmallFile(path));
  }
  return contents;
}

absl::Status FileWatcher::ApplyLastRead() {
  last_tried_ = last_read_;
  absl::Status outcome =
      last_read_.ok() ? apply_(*last_read_) : last_read_.status();
  failing_ = !outcome.ok();
  return outcome;
}

}  // namespace isokex
