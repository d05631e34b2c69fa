// Judges files of keys or ciphertexts for isokex validate, each by itself.

#ifndef ISOKEX_CLI_COMMANDS_FILE_AUDIT_H_
#define ISOKEX_CLI_COMMANDS_FILE_AUDIT_H_

#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "cli/flags/arguments.h"
#include "cli/keys/party.h"
#include "cli/output/output.h"
#include "cli/service/service.h"

namespace isokex::cli {

// This is the reason of a file that holds no key, or cannot be opened.
inline constexpr std::string_view kUnreadable = "UNREADABLE";

// This is what was found out about one file.
struct Verdict {
  std::string file;
  std::string reason;  // It is empty for a valid file.
  std::string detail;
  // Duplicates agree in this. It is the j-invariant, which all encodings of an
  // isogeny key share, or else the public bytes.
  std::string identity;
  // These tell what the flags did not, such as the suite or an expiry.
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
  // Returns those that the flags or the files have named so far.
  const std::set<const SuiteInfo*>& suites() const { return suites_; }

 private:
  // These come in the order of the choices of --kind.
  enum class Content {
    kUnsaid,
    kPublicKey,
    kPrivateKey,
    kCiphertext,
    kMessage
  };

  FileAudit(const Arguments& arguments, KeyClaims claims, Content content,
            Engine engine)
      : arguments_(arguments),
        claims_(claims),
        content_(content),
        engine_(std::move(engine)) {}

  // Each returns the file's fault. It may leave the rest to an operation.
  absl::Status Begin(Verdict& verdict, v1::Operation& operation);
  absl::Status BeginPublicKey(const KeyFile& file, const Party& party,
                              v1::Operation& operation);
  absl::Status BeginPrivateKey(const KeyFile& file, const Party& party,
                               Verdict& verdict, v1::Operation& operation);
  absl::Status JudgeCiphertext(Verdict& verdict);
  bool CanOpenSealedKeys() const;

  const Arguments& arguments_;
  KeyClaims claims_;
  Content content_;
  // This checks raw private keys, which an audit sends nowhere.
  Engine engine_;
  std::unique_ptr<Service> service_;
  std::set<const SuiteInfo*> suites_;
};

// Returns the sealing key and the expiry that a sealed key states.
Json DescribeSealedKey(ByteView sealed);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_COMMANDS_FILE_AUDIT_H_
