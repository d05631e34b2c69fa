#include "cli/batch/results_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "base/files/write_file.h"
#include "google/protobuf/json/json.h"

namespace isokex::cli {
namespace {

absl::Status CannotWrite() {
  return BadInput("cannot write the file: ", std::strerror(errno),
                  "; once it can be, --resume goes on from here");
}

}  // namespace

ResultsFile::~ResultsFile() {
  if (!path_.empty()) close(descriptor_);
}

absl::Status ResultsFile::Open(const std::string& path, bool may_exist) {
  if (path == "-") {
    descriptor_ = STDOUT_FILENO;
    return may_exist ? BadInput("--resume needs a file") : absl::OkStatus();
  }
  descriptor_ =
      open(path.c_str(), O_RDWR | O_APPEND | O_CREAT | (may_exist ? 0 : O_EXCL),
           kSecretMode);
  if (descriptor_ < 0 && errno == EEXIST)
    return BadInput(
        "the file exists, and isokex never overwrites one; --resume finishes "
        "it");
  if (descriptor_ < 0)
    return BadInput("cannot create the file: ", std::strerror(errno));
  path_ = path;
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return BadInput("another run is still writing the file");
  return absl::OkStatus();
}

absl::StatusOr<Counts> ResultsFile::CatchUp(LineReader& input) {
  LineReader results(descriptor_);
  Counts counts;
  uint64_t whole_bytes = 0;
  while (true) {
    ABSL_ASSIGN_OR_RETURN(const auto line, results.Next());
    // A crash of the machine may leave zeros in place of the last lines.
    if (!line ||
        (!line->is_ended && (line->text[0] == '{' || line->text[0] == '\0')))
      break;
    v1::Result result;
    if (!google::protobuf::json::JsonStringToMessage(line->text, &result)
             .ok() ||
        result.response_case() == v1::Result::RESPONSE_NOT_SET) {
      return BadInput("line ", line->number,
                      " is no Result, so this is no file to resume");
    }
    ABSL_ASSIGN_OR_RETURN(const auto record, input.Next());
    if (!record)
      return BadInput("it has more results than --lines has records");
    if (IdOf(*record) != result.id()) {
      return BadInput("line ", line->number, " has another id than line ",
                      record->number,
                      " of --lines, so it was made from another input");
    }
    counts.Add(result);
    whole_bytes = results.position();
  }
  if (ftruncate(descriptor_, static_cast<off_t>(whole_bytes)) != 0)
    return CannotWrite();
  return counts;
}

absl::Status ResultsFile::Append(std::string_view lines) {
  while (!lines.empty()) {
    const ssize_t count = write(descriptor_, lines.data(), lines.size());
    if (count < 0) return CannotWrite();
    lines.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::Status ResultsFile::Finish() {
  return path_.empty() || fsync(descriptor_) == 0 ? absl::OkStatus()
                                                  : CannotWrite();
}

void ResultsFile::RemoveIfEmpty() {
  if (!path_.empty() && lseek(descriptor_, 0, SEEK_END) == 0)
    unlink(path_.c_str());
}

}  // namespace isokex::cli
