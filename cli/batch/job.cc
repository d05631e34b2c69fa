#include "cli/batch/job.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "core/primitives/hash.h"

namespace isokex::cli {
namespace {

void Mix(std::string_view bytes, Digest& digest) {
  digest = DigestOf(absl::StrCat(digest, " ", DigestOf(bytes)));
}

absl::StatusOr<Digest> DigestOfFile(int file) {
  Digest digest = 0;
  struct stat info = {};
  if (fstat(file, &info) != 0 || !S_ISREG(info.st_mode)) return digest;
  SecretBytes piece(size_t{256} << 10);
  for (off_t at = lseek(file, 0, SEEK_CUR);;) {
    const ssize_t count = pread(file, piece.data(), piece.size(), at);
    if (count < 0)
      return BadInput("--lines: cannot read the file: ", std::strerror(errno));
    Mix(AsString(piece).substr(0, count), digest);
    if (count == 0) return digest;
    at += count;
  }
}

}  // namespace

Digest DigestOf(std::string_view bytes) {
  Digest digest;
  std::memcpy(&digest, Sha256(AsBytes(bytes)).data(), sizeof digest);
  return digest;
}

absl::StatusOr<Job> IdentifyJob(const Arguments& arguments,
                                const OperationDefaults& defaults,
                                const Keyring* keyring, int input) {
  Job job;
  Mix(absl::StrCat(defaults.suite(), " ", defaults.role()), job.flags);
  Mix(defaults.private_key(), job.flags);
  for (const char* flag : {"caller", "former-caller"})
    Mix(arguments.Get(flag), job.flags);
  if (keyring != nullptr) Mix(AsString(keyring->current().secret), job.flags);
  ABSL_ASSIGN_OR_RETURN(job.input, DigestOfFile(input));
  return job;
}

}  // namespace isokex::cli
