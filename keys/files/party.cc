#include "keys/files/party.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "core/primitives/ml_kem.h"
#include "keys/sealed_key.h"

namespace isokex {
namespace {

// Returns the length of ML-KEM's expanded key, which is judged by its content.
std::optional<size_t> OtherPrivateKeyBytes(Suite suite) {
  if (suite == Suite::kMlKem768) return kMlKem768.expanded_key_bytes;
  if (suite == Suite::kMlKem1024) return kMlKem1024.expanded_key_bytes;
  return std::nullopt;
}

}  // namespace

absl::StatusOr<Party> Party::Of(Suite suite, Role role,
                                std::string_view option_prefix) {
  const SuiteInfo* info = FindSuite(suite);
  if (info == nullptr) return BadInput("the suite is unknown");
  for (const KeySizes& sizes : info->key_sizes) {
    if (sizes.role == role) return Party{info, &sizes};
  }
  const bool has_roles = info->key_sizes.front().role != Role::kUnspecified;
  return BadInput(info->name,
                  info->kind == Kind::kKem ? " is a KEM" : " is a key exchange",
                  has_roles ? " and needs " : " and takes no ", option_prefix,
                  has_roles ? "role alice or bob" : "role");
}

Party Party::Peer() const {
  const auto& all = suite->key_sizes;
  return {suite, sizes == &all.front() ? &all.back() : &all.front()};
}

ExpectedKey Party::PublicKey() const {
  if (sizes->compressed_public_key == 0)
    return OfLengths({sizes->public_key}, "public_key");
  return OfLengths({sizes->plain_public_key, sizes->compressed_public_key},
                   "public_key");
}

ExpectedKey Party::RawPrivateKey() const {
  // The core also takes the shorter and padded layouts of other libraries.
  return {[*this](ByteView key) {
            return key.size() == sizes->private_key ||
                   key.size() == OtherPrivateKeyBytes(suite->suite) ||
                   CheckPrivateKey(suite->suite, sizes->role, key).ok();
          },
          absl::StrCat(sizes->private_key, " bytes")};
}

ExpectedKey Party::PrivateKey() const {
  const ExpectedKey raw = RawPrivateKey();
  return {
      [raw](ByteView key) { return raw.fits(key) || SealedKey().fits(key); },
      raw.description + " or a sealed key"};
}

ExpectedKey Party::Ciphertext() const {
  return OfLengths({suite->ciphertext_bytes}, "ciphertext");
}

ExpectedKey SealedKey() {
  return {[](ByteView key) { return !SealingKeyIdOf(key).empty(); },
          "a sealed key"};
}

bool Party::LooksSealed(ByteView key) const {
  return SealedKey().fits(key) && !RawPrivateKey().fits(key);
}

}  // namespace isokex
