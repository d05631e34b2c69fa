#include "cli/batch/results_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <span>
#include <string_view>
#include <tuple>

#include "absl/status/status_macros.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "base/files/write_file.h"
#include "google/protobuf/json/json.h"

namespace isokex::cli {
namespace {

constexpr std::string_view kJobSuffix = ".job";
constexpr std::string_view kJobTitle = "isokex batch job 1\n";
constexpr size_t kJobHeaderBytes = kJobTitle.size() + sizeof(Job);

absl::Status CannotWrite() {
  return BadInput("cannot write the file: ", std::strerror(errno),
                  "; once it can be, --resume goes on from here");
}

absl::Status NotResumable(std::string_view cause) {
  return BadInput(cause, ", so --resume leaves the file as it is");
}

template <class T>
std::string_view StoredForm(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

// Returns the bytes that could not be written.
std::string_view WriteSome(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0) break;
    bytes.remove_prefix(count);
  }
  return bytes;
}

struct stat InfoOf(int descriptor) {
  struct stat info = {};
  fstat(descriptor, &info);
  return info;
}

}  // namespace

absl::Status ResultsFile::File::Open(const std::string& name, bool may_exist) {
  constexpr int kFlags = O_RDWR | O_APPEND | O_NONBLOCK | O_NOCTTY;
  path = name;
  descriptor = open(path.c_str(), kFlags | O_CREAT | O_EXCL, kSecretMode);
  is_new = descriptor >= 0;
  if (!is_new && errno == EEXIST) {
    if (!may_exist) {
      return BadInput(
          "the file exists, and isokex never overwrites one; --resume finishes "
          "a job that was interrupted");
    }
    // Merely opening a pipe or a device can disturb it.
    if (struct stat info = {};
        stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) {
      return BadInput("it is not a regular file");
    }
    descriptor = open(path.c_str(), kFlags);
  }
  if (descriptor >= 0) return absl::OkStatus();
  return BadInput("cannot create the file: ", std::strerror(errno));
}

absl::Status ResultsFile::File::CheckIsPrivate() const {
  const struct stat info = InfoOf(descriptor);
  if (is_new || (info.st_uid == geteuid() && (info.st_mode & 077) == 0))
    return absl::OkStatus();
  return BadInput(
      "others have access to the file, and results can be secret; make it your "
      "own, with mode 600");
}

bool ResultsFile::File::IsSameAs(int other) const {
  const struct stat ours = InfoOf(descriptor), theirs = InfoOf(other);
  return S_ISREG(ours.st_mode) && ours.st_dev == theirs.st_dev &&
         ours.st_ino == theirs.st_ino;
}

uint64_t ResultsFile::File::Size() const { return InfoOf(descriptor).st_size; }

absl::StatusOr<std::string> ResultsFile::File::Read(uint64_t start,
                                                    size_t bytes) const {
  std::string content(bytes, '\0');
  const ssize_t count =
      pread(descriptor, content.data(), bytes, static_cast<off_t>(start));
  if (count < 0)
    return BadInput("cannot read the file: ", std::strerror(errno));
  content.resize(count);
  return content;
}

ResultsFile::~ResultsFile() {
  const bool is_useless = !finished_ && results_.Size() == 0;
  for (const File* file : {&marks_, &results_}) {
    if (file->is_new && is_useless) unlink(file->path.c_str());
    if (!file->path.empty() && file->descriptor >= 0) close(file->descriptor);
  }
}

absl::Status ResultsFile::Open(const std::string& path, bool resumes) {
  if (path == "-") {
    results_.descriptor = STDOUT_FILENO;
    return resumes ? BadInput("--resume needs a file") : absl::OkStatus();
  }
  ABSL_RETURN_IF_ERROR(results_.Open(path, resumes));
  if (flock(results_.descriptor, LOCK_EX | LOCK_NB) != 0 &&
      errno == EWOULDBLOCK) {
    results_.is_new = false;
    return BadInput("another run is still writing the file");
  }
  return absl::OkStatus();
}

absl::StatusOr<Counts> ResultsFile::Start(const Job& job, LineReader& input) {
  if (results_.IsSameAs(input.descriptor()))
    return BadInput("it is the same file as --lines");
  if (results_.path.empty()) return Counts();

  const bool has_results = results_.Size() > 0;
  const std::string marks_path = absl::StrCat(results_.path, kJobSuffix);
  absl::Status not_ours = NotResumable(
      "no .job file beside it says that isokex batch --lines wrote it");
  if (has_results && access(marks_path.c_str(), F_OK) != 0) return not_ours;
  ABSL_RETURN_IF_ERROR(results_.CheckIsPrivate());
  ABSL_RETURN_IF_ERROR(About("its .job file", marks_.Open(marks_path, true)));
  ABSL_ASSIGN_OR_RETURN(const std::string header,
                        marks_.Read(0, kJobHeaderBytes));
  // A full disk may have cut the title short.
  if (!kJobTitle.starts_with(header.substr(0, kJobTitle.size())) ||
      marks_.IsSameAs(input.descriptor())) {
    return BadInput("its name with .job after it is taken by another file");
  }
  ABSL_RETURN_IF_ERROR(About("its .job file", marks_.CheckIsPrivate()));

  if (!has_results) {
    const std::string fresh =
        absl::StrCat(kJobTitle, StoredForm<Job>({&job, 1}));
    if (ftruncate(marks_.descriptor, 0) != 0 ||
        !WriteSome(marks_.descriptor, fresh).empty()) {
      return CannotWrite();
    }
    return Counts();
  }
  if (header.size() < kJobHeaderBytes) return not_ours;
  Job earlier;
  std::memcpy(&earlier, &header[kJobTitle.size()], sizeof(earlier));
  if (earlier.flags != job.flags) {
    return NotResumable(
        "it was started with another --private-key, --suite, --role, --keyring "
        "or caller");
  }
  if (earlier.input != 0 && job.input != 0 && earlier.input != job.input)
    return NotResumable("it was made from another input");
  return CatchUp(input);
}

absl::StatusOr<Counts> ResultsFile::CatchUp(LineReader& input) {
  Counts counts;
  const auto marks_bytes = [&] {
    return kJobHeaderBytes + (counts.records * sizeof(RecordMark));
  };
  uint64_t whole_bytes = 0;
  for (const uint64_t size = results_.Size(); whole_bytes < size;) {
    ABSL_ASSIGN_OR_RETURN(const std::string stored,
                          marks_.Read(marks_bytes(), sizeof(RecordMark)));
    RecordMark mark;
    if (stored.size() == sizeof(mark))
      std::memcpy(&mark, stored.data(), sizeof(mark));
    ABSL_ASSIGN_OR_RETURN(
        const std::string line,
        results_.Read(whole_bytes, std::min<uint64_t>(mark.result_bytes,
                                                      2 * kMaxLineBytes)));
    // A kill cuts the last line short, and a crash of the machine may leave
    // zeros. Without a whole line before it, the text could be anyone's.
    if (counts.records > 0 && !absl::StrContains(line, '\n') &&
        (line.size() < mark.result_bytes || line.ends_with('\0'))) {
      break;
    }
    v1::Result result;
    if (DigestOf(line) != mark.result ||
        !google::protobuf::json::JsonStringToMessage(line, &result).ok()) {
      return NotResumable(absl::StrCat("its .job file does not vouch for line ",
                                       counts.records + 1));
    }
    const auto record = input.Next();
    ABSL_RETURN_IF_ERROR(About("reading --lines", record.status()));
    if (DigestOf(*record ? (*record)->text : "") != mark.line) {
      return NotResumable(absl::StrCat("line ", counts.records + 1,
                                       " was made from another input"));
    }
    counts.Add(result);
    whole_bytes += line.size();
  }
  if (ftruncate(results_.descriptor, static_cast<off_t>(whole_bytes)) != 0 ||
      ftruncate(marks_.descriptor, static_cast<off_t>(marks_bytes())) != 0) {
    return CannotWrite();
  }
  return counts;
}

absl::Status ResultsFile::Append(const Answers& answers) {
  const bool is_named = !results_.path.empty();
  if (is_named &&
      !WriteSome(marks_.descriptor, StoredForm<RecordMark>(answers.marks))
           .empty()) {
    return CannotWrite();
  }
  std::string_view written = answers.text;
  written.remove_suffix(WriteSome(results_.descriptor, written).size());
  if (written.size() == answers.text.size()) return absl::OkStatus();
  if (!is_named) return BadInput("cannot write: ", std::strerror(errno));
  absl::Status failure = CannotWrite();
  // Only whole lines stay.
  const size_t torn = written.size() - (written.rfind('\n') + 1);
  std::ignore = ftruncate(results_.descriptor,
                          static_cast<off_t>(results_.Size() - torn));
  return failure;
}

absl::Status ResultsFile::Finish() {
  // Standard output may be a file too.
  for (const File* file : {&marks_, &results_}) {
    if (S_ISREG(InfoOf(file->descriptor).st_mode) &&
        fsync(file->descriptor) != 0) {
      return CannotWrite();
    }
  }
  if (!results_.path.empty()) ABSL_RETURN_IF_ERROR(SyncFolderOf(results_.path));
  finished_ = true;
  return absl::OkStatus();
}

}  // namespace isokex::cli
