// Reads operations from protobuf's JSON as people write it, and writes their
// results, for isokex batch.

#ifndef ISOKEX_CLI_BATCH_OPERATION_JSON_H_
#define ISOKEX_CLI_BATCH_OPERATION_JSON_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cli/flags/arguments.h"
#include "core/suite.h"
#include "google/protobuf/message.h"
#include "isokex/v1/key_exchange.pb.h"

namespace isokex::cli {

// It also takes the names of suites, roles, encodings and ciphers as the
// command line spells them, and an id that is a number. An error names the
// field, and quotes no value, which could be a key.
absl::Status ParseOperations(std::string_view json,
                             google::protobuf::Message& message);

// Returns one line without its end. Unlike protobuf's own JSON, it has the
// fields whose empty or false value is the answer, such as "valid".
absl::StatusOr<std::string> ResultAsJson(const v1::Result& result);

// --suite, --role and --private-key supply these to operations that lack them.
class OperationDefaults {
 public:
  static absl::StatusOr<OperationDefaults> Create(const Arguments& arguments);

  void Apply(v1::Operation& operation) const;

  Suite suite() const { return suite_; }
  Role role() const { return role_; }
  // Returns the raw or sealed key, or an empty string if there is none.
  std::string_view private_key() const {
    if (!private_key_) return "";
    return private_key_->has_raw() ? private_key_->raw()
                                   : private_key_->sealed();
  }

 private:
  Suite suite_ = Suite::kUnspecified;
  Role role_ = Role::kUnspecified;
  std::optional<v1::PrivateKey> private_key_;
};

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_BATCH_OPERATION_JSON_H_
