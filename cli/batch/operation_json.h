// Reads operations from protobuf's JSON as people write it, for isokex batch.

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

// Also takes the names of suites, roles, encodings and ciphers as the command
// line spells them, and an id that is a number. An error names the field, and
// quotes no value, which could be a key.
absl::Status ParseOperations(std::string_view json,
                             google::protobuf::Message& message);

// What --suite, --role and --private-key supply to operations that lack them.
class OperationDefaults {
 public:
  static absl::StatusOr<OperationDefaults> Create(const Arguments& arguments);

  void Apply(v1::Operation& operation) const;

 private:
  Suite suite_ = Suite::kUnspecified;
  Role role_ = Role::kUnspecified;
  std::optional<v1::PrivateKey> private_key_;
};

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_BATCH_OPERATION_JSON_H_
