// Says what a caller may do, and which sealed keys are its own.

#ifndef ISOKEX_OPERATIONS_CALLER_H_
#define ISOKEX_OPERATIONS_CALLER_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/suite.h"
#include "keys/keyring.h"
#include "keys/sealed_key.h"

namespace isokex {

// Another caller's sealed keys may be bound to these names.
struct KeyOwner {
  std::string name;
  std::vector<std::string> former_names;
};

struct OwnedKey : OpenedKey {
  // This is the name of one of Caller::keys_of, or empty for the caller's own.
  std::string owner;
};

// As it is made, it has no name and may do everything.
struct Caller {
  // Makes the caller of a program that holds the keyring itself. Such a program
  // could open any key, so keys that were sealed for nobody open too.
  static Caller WithKeyring(std::string name, std::string former_name = "") {
    return {.name = std::move(name),
            .former_names = {std::move(former_name), ""}};
  }

  bool May(std::string_view rpc, Suite suite) const;
  // Unless May holds, refuses with OPERATION_NOT_ALLOWED and says what the
  // caller may do.
  absl::Status Check(std::string_view rpc, const SuiteInfo& suite) const;

  // Opens a key that was sealed for this caller, or for one of `keys_of`, under
  // a present or former name. It fails as OpenSealedKey does.
  absl::StatusOr<OwnedKey> Open(const Keyring& keyring, Suite suite, Role role,
                                ByteView sealed, absl::Time now) const;

  std::string name;  // New sealed keys are bound to it.
  std::vector<std::string> former_names;
  // It may use these RPCs, on these suites. An empty list allows all.
  std::vector<std::string> operations;
  std::vector<Suite> suites;
  std::vector<KeyOwner> keys_of;  // It may use their sealed keys too.
  // It may re-encrypt to the public keys of these digests even what it may not
  // read. They are as PublicKeyDigest gives them.
  std::vector<std::string> recipients;
  // A suspended caller may do nothing. A policy says so with an empty list.
  bool suspended = false;
  uint32_t weight = 1;
};

}  // namespace isokex

#endif  // ISOKEX_OPERATIONS_CALLER_H_
