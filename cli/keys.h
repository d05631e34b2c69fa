// Turns --suite and --role into the sizes of the keys that a command expects,
// and reads such keys from files.

#ifndef ISOKEX_CLI_KEYS_H_
#define ISOKEX_CLI_KEYS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cli/arguments.h"
#include "cli/key_file.h"
#include "core/suite.h"

namespace isokex::cli {

// A suite and a role in it: Alice, Bob, or none if the suite has no roles.
struct Party {
  // The other role. Without roles, the peer is a party like this one.
  Party Peer() const;
  ExpectedKey PublicKey() const;
  ExpectedKey RawPrivateKey() const;
  ExpectedKey Ciphertext() const;
  // Whether the bytes have the layout of a sealed private key of this party.
  bool LooksSealed(ByteView key) const;

  const SuiteInfo* suite;
  const KeySizes* sizes;
};

// "alice", "bob" or "".
std::string_view RoleName(Role role);

// From --suite and --role.
absl::StatusOr<Party> ChosenParty(const Arguments& arguments);

absl::StatusOr<SecretBytes> ReadKey(const std::string& path,
                                    const ExpectedKey& expected);
// From --private-key, raw or sealed.
absl::StatusOr<SecretBytes> ReadPrivateKey(const Arguments& arguments,
                                           const Party& party);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_KEYS_H_
