// Reads a key or a ciphertext from a file in any form that docs/key-files.md
// lists: a container, which says what it holds, or bare bytes, which do not.
// No error quotes a key or names a path. Keys are checked with an Engine, so
// the thread needs kEngineStackBytes of stack.

#ifndef ISOKEX_KEYS_FILES_KEY_FILE_H_
#define ISOKEX_KEYS_FILES_KEY_FILE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "keys/files/bare_key.h"
#include "keys/files/named_key.h"
#include "keys/files/party.h"

namespace isokex {

inline constexpr size_t kMaxKeyFileBytes = size_t{64} << 10;

// This is what the user has said about a key. Bare bytes need the suite, any
// role, and for X25519 the half. A container needs none, and must agree with
// all.
struct KeyClaims {
  Suite suite = Suite::kUnspecified;
  Role role = Role::kUnspecified;
  std::optional<KeyHalf> half;
  // Errors put this before "suite" and "role". The command passes "--".
  std::string_view option_prefix;
  // Errors ask for the half in these words.
  std::string_view half_option = "half, as public or private";
};

class KeyFile {
 public:
  // Fails for a container that is damaged or contradicts itself, and for one of
  // something else, such as an RSA key. The error says what was found.
  static absl::StatusOr<KeyFile> Parse(ByteView content);

  bool empty() const { return content_.empty(); }
  // Returns a container's key, or its private one if it holds both halves of a
  // pair. Returns null for bare bytes.
  const NamedKey* named() const {
    return keys_.empty() ? nullptr : &keys_.back();
  }

  // Returns the party that the key belongs to, from the file and the claims.
  absl::StatusOr<Party> Owner(const KeyClaims& claims) const;
  // Returns the key, with whatever the file leaves unsaid taken from the
  // claims.
  absl::StatusOr<NamedKey> Load(const KeyClaims& claims) const;

  // Returns one half, whose length is all that has been checked. It is an error
  // if the file names another suite or role, or has only the other half.
  absl::StatusOr<SecretBytes> UncheckedKey(const Party& owner,
                                           KeyHalf half) const;
  // Returns what no container holds, such as a ciphertext.
  absl::StatusOr<SecretBytes> Bare(const ExpectedKey& expected) const;

 private:
  KeyFile(ByteView content, std::vector<NamedKey> keys)
      : content_(content.begin(), content.end()), keys_(std::move(keys)) {}

  absl::StatusOr<KeyHalf> HalfFor(const Party& owner,
                                  const KeyClaims& claims) const;

  SecretBytes content_;
  std::vector<NamedKey> keys_;  // The private half is last.
};

// The path may name a pipe, or be "-" for standard input.
absl::StatusOr<KeyFile> ReadKeyFile(const std::string& path);

// Returns the party that the claims name by themselves.
absl::StatusOr<Party> ClaimedParty(const KeyClaims& claims);

// Returns a public key. Bare bytes must also pass CheckIsNoPrivateKey.
absl::StatusOr<SecretBytes> PublicKeyIn(const KeyFile& file,
                                        const Party& owner);
// Returns a sealed key, or a raw one that has passed VerifyPrivateKey.
absl::StatusOr<SecretBytes> PrivateKeyIn(const KeyFile& file,
                                         const Party& owner);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_KEY_FILE_H_
