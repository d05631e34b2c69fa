#include "cli/keys/messages.h"

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "base/files/text_file.h"
#include "core/engine/catalog.h"
#include "core/engine/executor.h"
#include "core/engine/length_checks.h"
#include "core/scheme/scheme.h"
#include "keys/files/age.h"
#include "keys/files/key_file.h"

namespace isokex::cli {

absl::StatusOr<SecretBytes> ReadPlaintext(const std::string& path) {
  ABSL_ASSIGN_OR_RETURN(SecretBytes content,
                        ReadStartOfFile(path, kMaxPlaintextBytes));
  if (content.size() <= kMaxPlaintextBytes) return content;
  return BadInput(
      FileTooLarge(kMaxPlaintextBytes).message(),
      "; age encrypts a file of any size to an X-Wing key: run 'isokex convert "
      "KEY.pub --format age --out recipient', and then 'age -R recipient -o "
      "FILE.age FILE'");
}

absl::StatusOr<SecretBytes> ReadEncryptedMessage(const std::string& path) {
  // This leaves room for the longest message as spaced hex in UTF-16.
  constexpr size_t kMaxBytes = size_t{1} << 20;
  ABSL_ASSIGN_OR_RETURN(const SecretBytes content,
                        ReadStartOfFile(path, kMaxBytes));
  if (IsEncryptedByAge(content)) {
    return BadInput(
        "found a file that age has encrypted; run 'isokex convert KEY --format "
        "age --out my.identity', with --server ADDRESS or --keyring FILE for a "
        "sealed key, and then 'age -d -i my.identity FILE'");
  }
  if (content.size() > kMaxBytes) return FileTooLarge(kMaxBytes);
  ABSL_ASSIGN_OR_RETURN(const KeyFile file, KeyFile::Parse(content));
  return file.Bare(
      {[](ByteView) { return true; }, "an encrypted message", "ciphertext"});
}

absl::Status VerifyCiphertext(const SuiteInfo& suite, ByteView ciphertext) {
  const auto* audit = As<CiphertextAudit>(*FindScheme(suite.suite));
  if (audit == nullptr) return absl::OkStatus();
  ABSL_ASSIGN_OR_RETURN(auto executor, Executor::Create());
  const Resources resources = executor.resources();
  const Request request = {.suite = suite.suite, .ciphertext = ciphertext};
  Response response;
  const PassCall call = {request, response};
  audit->ValidateCiphertext(Pass(resources, {&call, 1}));
  return response.status;
}

}  // namespace isokex::cli
