#include "cli/batch/job.h"

#include <openssl/evp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"

namespace isokex::cli {
namespace {

absl::Status Mix(std::string_view bytes, Digest& digest) {
  ABSL_ASSIGN_OR_RETURN(const Digest added, DigestOf(bytes));
  ABSL_ASSIGN_OR_RETURN(digest, DigestOf(absl::StrCat(digest, " ", added)));
  return absl::OkStatus();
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
    ABSL_RETURN_IF_ERROR(Mix(AsString(piece).substr(0, count), digest));
    if (count == 0) return digest;
    at += count;
  }
}

}  // namespace

absl::StatusOr<Digest> DigestOf(std::string_view bytes) {
  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  Digest words[4] = {};
  if (EVP_Digest(bytes.data(), bytes.size(), reinterpret_cast<uint8_t*>(words),
                 nullptr, sha256, nullptr) != 1) {
    return absl::InternalError("OpenSSL could not hash");
  }
  return words[0];
}

absl::StatusOr<Job> IdentifyJob(const Arguments& arguments,
                                const OperationDefaults& defaults,
                                const Keyring* keyring, int input) {
  Job job;
  ABSL_RETURN_IF_ERROR(
      Mix(absl::StrCat(defaults.suite(), " ", defaults.role()), job.flags));
  ABSL_RETURN_IF_ERROR(Mix(defaults.private_key(), job.flags));
  for (const char* flag : {"caller", "former-caller"})
    ABSL_RETURN_IF_ERROR(Mix(arguments.Get(flag), job.flags));
  if (keyring != nullptr)
    ABSL_RETURN_IF_ERROR(Mix(AsString(keyring->current().secret), job.flags));
  ABSL_ASSIGN_OR_RETURN(job.input, DigestOfFile(input));
  return job;
}

}  // namespace isokex::cli
