// A file with a key or ciphertext in any form that the command reads: in a
// container that names its suite, or as bare bytes, which do not.

#ifndef ISOKEX_KEYS_FILES_KEY_FILE_H_
#define ISOKEX_KEYS_FILES_KEY_FILE_H_

#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "keys/files/bare_key.h"   // IWYU pragma: export
#include "keys/files/named_key.h"  // IWYU pragma: export

namespace isokex {

class KeyFile {
 public:
  // Fails for a container of something else, such as a certificate, and says
  // what that is. No error of this class quotes a key.
  static absl::StatusOr<KeyFile> Parse(ByteView content);

  bool empty() const { return content_.empty(); }
  // Of a container. Its keys are of one suite, and it has at most one of each
  // half. Null for bare bytes.
  const SuiteInfo* suite() const;
  // The private half, if a container has both.
  std::optional<KeyHalf> half() const;

  // An error if the file names another suite, or has only the other half.
  absl::StatusOr<SecretBytes> Key(const SuiteInfo& suite, KeyHalf half,
                                  const ExpectedKey& expected) const;
  // For what no container holds, such as a ciphertext.
  absl::StatusOr<SecretBytes> Bare(const ExpectedKey& expected) const;

 private:
  KeyFile(ByteView content, std::vector<NamedKey> keys)
      : content_(content.begin(), content.end()), keys_(std::move(keys)) {}

  SecretBytes content_;
  std::vector<NamedKey> keys_;  // The private half is last.
};

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_KEY_FILE_H_
