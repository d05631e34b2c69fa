// A suite and a role in it, which together settle what a key looks like.

#ifndef ISOKEX_KEYS_FILES_PARTY_H_
#define ISOKEX_KEYS_FILES_PARTY_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "core/suite.h"
#include "keys/files/bare_key.h"

namespace isokex {

struct Party {
  // Fails unless the role is Alice or Bob in a suite that has roles, or is
  // unspecified in any other. Errors put the prefix before the word "role".
  static absl::StatusOr<Party> Of(Suite suite, Role role,
                                  std::string_view option_prefix = "");

  Role role() const { return sizes->role; }
  // Returns the other role. Without roles, the peer is a party like this one.
  Party Peer() const;

  ExpectedKey PublicKey() const;
  ExpectedKey RawPrivateKey() const;
  ExpectedKey PrivateKey() const;  // It may be raw or sealed.
  ExpectedKey Ciphertext() const;
  // Says whether the bytes have the layout of this party's sealed private key.
  bool LooksSealed(ByteView key) const;

  const SuiteInfo* suite;
  const KeySizes* sizes;
};

// A sealed key has the same layout in every suite.
ExpectedKey SealedKey();

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_PARTY_H_
