// Turns --suite and --role into the sizes of the keys that a command expects,
// and reads such keys from files.

#ifndef ISOKEX_CLI_KEYS_PARTY_H_
#define ISOKEX_CLI_KEYS_PARTY_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cli/flags/arguments.h"
#include "core/suite.h"
#include "keys/files/key_file.h"

namespace isokex::cli {

inline constexpr size_t kMaxKeyFileBytes = size_t{64} << 10;
// This leaves room for the longest encrypted message as spaced hex in UTF-16.
inline constexpr size_t kMaxEncryptedFileBytes = size_t{1} << 20;

// A suite and a role in it: Alice, Bob, or none if the suite has no roles.
struct Party {
  // The other role. Without roles, the peer is a party like this one.
  Party Peer() const;
  ExpectedKey PublicKey() const;
  ExpectedKey RawPrivateKey() const;
  ExpectedKey PrivateKey() const;  // Raw or sealed.
  ExpectedKey Ciphertext() const;
  // Whether the bytes have the layout of a sealed private key of this party.
  bool LooksSealed(ByteView key) const;

  const SuiteInfo* suite;
  const KeySizes* sizes;
};

// "alice", "bob" or "".
std::string_view RoleFlagValue(Role role);

// These two are alike in every suite.
ExpectedKey SealedKey();
ExpectedKey EncryptedMessage();

// From --suite and --role. Without the first, the suite is the one that a key
// file names. There need be no file.
absl::StatusOr<Party> ChosenParty(const Arguments& arguments,
                                  const KeyFile* file);

absl::StatusOr<KeyFile> ReadKeyFile(const std::string& path,
                                    size_t max_bytes = kMaxKeyFileBytes);

absl::StatusOr<SecretBytes> PublicKeyIn(const KeyFile& file,
                                        const Party& party);
// A sealed key, or a raw one that has passed VerifyPrivateKey.
absl::StatusOr<SecretBytes> PrivateKeyIn(const KeyFile& file,
                                         const Party& party);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_KEYS_PARTY_H_
