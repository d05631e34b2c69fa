// One of a server's callers: what it may do, and which sealed keys are its own.

#ifndef ISOKEX_SERVICE_HANDLER_CALLER_H_
#define ISOKEX_SERVICE_HANDLER_CALLER_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/suite.h"
#include "service/sealing/keyring.h"
#include "service/sealing/sealed_key.h"

namespace isokex {

// As it is made, it has no name and may do everything.
struct Caller {
  bool May(std::string_view rpc, Suite suite) const;
  // OPERATION_NOT_ALLOWED, saying what it may do, unless May.
  absl::Status Check(std::string_view rpc, const SuiteInfo& suite) const;

  // As OpenSealedKey, under its name or else a former one.
  absl::StatusOr<OpenedKey> Open(const Keyring& keyring, Suite suite, Role role,
                                 ByteView sealed, absl::Time now) const;

  std::string name;  // New sealed keys are bound to it.
  std::vector<std::string> former_names;
  std::vector<std::string> operations;  // The names of RPCs; empty for all.
  std::vector<Suite> suites;            // Empty for all.
  uint32_t weight = 1;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_HANDLER_CALLER_H_
