// Judges files of keys or ciphertexts for isokex validate, each by itself.

#ifndef ISOKEX_CLI_COMMANDS_FILE_AUDIT_H_
#define ISOKEX_CLI_COMMANDS_FILE_AUDIT_H_

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "cli/flags/arguments.h"
#include "cli/keys/party.h"
#include "cli/output/output.h"
#include "cli/service/service.h"

namespace isokex::cli {

// What was found out about one file.
struct Verdict {
  std::string file;
  std::string reason;  // Empty for a valid file.
  std::string detail;
  // Equal for duplicates. It is the j-invariant, which all encodings of an
  // isogeny key share, or else the public bytes.
  std::string identity;
  // What the flags did not say, such as the suite or a sealed key's expiry.
  Json notes = Json::object();
  bool opened = true;
};

class FileAudit {
 public:
  // The arguments must outlive it.
  static absl::StatusOr<FileAudit> Create(const Arguments& arguments);

  // Fills in the verdicts, with one Batch for all that need the service.
  absl::Status Judge(std::span<Verdict> verdicts);

  bool is_of_keys() const { return content_ < Content::kCiphertext; }
  // Those that the flags or the files have named so far.
  const std::set<const SuiteInfo*>& suites() const { return suites_; }

 private:
  // In the order of the choices of --kind.
  enum class Content {
    kUnsaid,
    kPublicKey,
    kPrivateKey,
    kCiphertext,
    kMessage
  };

  FileAudit(const Arguments& arguments, Content content, Engine engine)
      : arguments_(arguments), content_(content), engine_(std::move(engine)) {}

  // Each returns the file's fault. It may leave the rest to an operation.
  absl::Status Begin(Verdict& verdict, v1::Operation& operation);
  absl::Status BeginPublicKey(const KeyFile& file, const Party& party,
                              v1::Operation& operation);
  absl::Status BeginPrivateKey(const KeyFile& file, const Party& party,
                               Verdict& verdict, v1::Operation& operation);
  absl::Status JudgeCiphertext(const KeyFile& file, const Party& party,
                               Verdict& verdict);
  bool CanOpenSealedKeys() const;

  const Arguments& arguments_;
  Content content_;
  // For raw private keys, which an audit sends nowhere.
  Engine engine_;
  std::unique_ptr<Service> service_;
  std::set<const SuiteInfo*> suites_;
};

// The sealing key and the expiry that a sealed key states.
Json DescribeSealedKey(ByteView sealed);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_COMMANDS_FILE_AUDIT_H_
