#include "keys/files/key_file.h"

#include <algorithm>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "base/files/text_file.h"
#include "base/suite_names.h"
#include "keys/files/age.h"
#include "keys/files/der.h"
#include "keys/files/jwk.h"
#include "keys/files/key_checks.h"
#include "keys/files/key_text.h"
#include "keys/files/pem.h"

namespace isokex {
namespace {

using Keys = std::vector<NamedKey>;

bool WasFound(const absl::StatusOr<Keys>& found) {
  return !found.ok() || !found->empty();
}

// Returns no keys for content that is no container.
absl::StatusOr<Keys> ReadContainer(ByteView content) {
  if (absl::StatusOr<NamedKey> key = ReadDer(content);
      !absl::IsNotFound(key.status())) {
    ABSL_RETURN_IF_ERROR(key.status());
    return Keys{*std::move(key)};
  }
  if (IsEncryptedByAge(content)) {
    return BadInput(
        "found a file that age has encrypted; if it is an identity under a "
        "passphrase, 'age -d FILE' decrypts it, and can be piped to '-'");
  }
  const SecretBytes text = KeyText(content).value_or(SecretBytes());
  for (const auto read : {ReadPemKeys, ReadJwks, ReadAgeKeys}) {
    if (absl::StatusOr<Keys> keys = read(AsString(text)); WasFound(keys))
      return keys;
  }
  return Keys();
}

// A container may itself be in hex or in base64, as Kubernetes shows a Secret.
absl::StatusOr<Keys> ReadEncodedContainer(ByteView content) {
  absl::StatusOr<Keys> keys = ReadContainer(content);
  if (WasFound(keys)) return keys;
  const auto read = [&](ByteView decoded) {
    keys = ReadContainer(decoded);
    return WasFound(keys);
  };
  DecodeBareKey(content, {read}).IgnoreError();
  return keys;
}

// Takes keys with the public ones first, and allows one key or one pair.
absl::Status CheckBelongTogether(const Keys& keys) {
  if (keys.size() < 2) return absl::OkStatus();
  if (keys.size() > 2 || keys[0].half == keys[1].half ||
      keys[0].suite != keys[1].suite || keys[0].role != keys[1].role) {
    return BadInput("found ", keys.size(), " keys; give each its own file");
  }
  if (keys[1].is_sealed) {
    return BadInput(
        "found a public key beside a sealed one, which it cannot be checked "
        "against; give each its own file");
  }
  return VerifyKeyPair(keys[1], keys[0].bytes);
}

}  // namespace

absl::StatusOr<KeyFile> KeyFile::Parse(ByteView content) {
  ABSL_ASSIGN_OR_RETURN(Keys keys, ReadEncodedContainer(content));
  std::ranges::sort(keys, {}, &NamedKey::half);
  // A certificate repeats the public key that may stand beside it.
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  ABSL_RETURN_IF_ERROR(CheckBelongTogether(keys));
  return KeyFile(content, std::move(keys));
}

absl::StatusOr<Party> KeyFile::Owner(const KeyClaims& claims) const {
  const NamedKey* key = named();
  if (key == nullptr) {
    if (claims.suite != Suite::kUnspecified) return ClaimedParty(claims);
    if (empty()) return BadInput("the key's file is empty");
    // Content that is not even bare bytes would not be helped by a suite.
    ABSL_RETURN_IF_ERROR(
        Bare({[](ByteView) { return true; }, "a key", "public_key"}).status());
    return ClaimedParty(claims);
  }
  if (const SuiteInfo* claimed = FindSuite(claims.suite);
      claimed != nullptr && claims.suite != key->suite) {
    return BadInput(claims.option_prefix, "suite says ", claimed->name,
                    ", but the file holds ", Describe(*key));
  }
  const Role role = claims.role == Role::kUnspecified ? key->role : claims.role;
  if (key->role != Role::kUnspecified && role != key->role) {
    return BadInput(claims.option_prefix, "role says ", RoleSpelling(role),
                    ", but the file holds ", Describe(*key));
  }
  return Party::Of(key->suite, role, claims.option_prefix);
}

absl::StatusOr<KeyHalf> KeyFile::HalfFor(const Party& owner,
                                         const KeyClaims& claims) const {
  if (claims.half) return *claims.half;
  if (named() != nullptr) return named()->half;
  const absl::Status as_public = Bare(owner.PublicKey()).status();
  if (!Bare(owner.PrivateKey()).ok()) {
    if (as_public.ok()) return KeyHalf::kPublic;
    return About("neither half of a key pair; as a public key", as_public);
  }
  if (!as_public.ok()) return KeyHalf::kPrivate;
  return BadInput("both keys of ", owner.suite->name,
                  " have this length; give ", claims.half_option);
}

absl::StatusOr<NamedKey> KeyFile::Load(const KeyClaims& claims) const {
  ABSL_ASSIGN_OR_RETURN(const Party owner, Owner(claims));
  NamedKey key = {.suite = owner.suite->suite, .role = owner.role()};
  ABSL_ASSIGN_OR_RETURN(key.half, HalfFor(owner, claims));
  if (key.half == KeyHalf::kPublic) {
    ABSL_ASSIGN_OR_RETURN(key.bytes, PublicKeyIn(*this, owner));
  } else {
    ABSL_ASSIGN_OR_RETURN(key.bytes, PrivateKeyIn(*this, owner));
    key.is_sealed = owner.LooksSealed(key.bytes);
  }
  return key;
}

absl::StatusOr<SecretBytes> KeyFile::UncheckedKey(const Party& owner,
                                                  KeyHalf half) const {
  const bool is_public = half == KeyHalf::kPublic;
  if (keys_.empty())
    return Bare(is_public ? owner.PublicKey() : owner.PrivateKey());
  const NamedKey& key = is_public ? keys_.front() : keys_.back();
  const bool is_owners =
      key.suite == owner.suite->suite && key.role == owner.role();
  if (!is_owners || key.half != half) {
    return BadInput(
        "found ", Describe(key), "; expected ",
        Describe({owner.suite->suite, half, {}, owner.role()}),
        is_owners && is_public ? ", which 'isokex public-key' makes" : "");
  }
  ABSL_RETURN_IF_ERROR(CheckLength(key));
  return key.bytes;
}

absl::StatusOr<SecretBytes> KeyFile::Bare(const ExpectedKey& expected) const {
  if (keys_.empty()) return DecodeBareKey(content_, expected);
  return BadInput("found ", Describe(keys_.back()), "; expected ",
                  expected.description);
}

absl::StatusOr<KeyFile> ReadKeyFile(const std::string& path) {
  ABSL_ASSIGN_OR_RETURN(const SecretBytes content,
                        ReadFile(path, kMaxKeyFileBytes));
  return KeyFile::Parse(content);
}

absl::StatusOr<Party> ClaimedParty(const KeyClaims& claims) {
  if (claims.suite == Suite::kUnspecified) {
    return BadInput(claims.option_prefix,
                    "suite is required, since no key file names one");
  }
  return Party::Of(claims.suite, claims.role, claims.option_prefix);
}

absl::StatusOr<SecretBytes> PublicKeyIn(const KeyFile& file,
                                        const Party& owner) {
  ABSL_ASSIGN_OR_RETURN(SecretBytes key,
                        file.UncheckedKey(owner, KeyHalf::kPublic));
  if (file.named() == nullptr)
    ABSL_RETURN_IF_ERROR(CheckIsNoPrivateKey(owner.suite->suite, key));
  return key;
}

absl::StatusOr<SecretBytes> PrivateKeyIn(const KeyFile& file,
                                         const Party& owner) {
  ABSL_ASSIGN_OR_RETURN(SecretBytes key,
                        file.UncheckedKey(owner, KeyHalf::kPrivate));
  if (!owner.LooksSealed(key))
    ABSL_RETURN_IF_ERROR(VerifyPrivateKey(owner, key));
  return key;
}

}  // namespace isokex
