#include "cli/keys.h"

#include "cli/errors.h"
#include "cli/files.h"
#include "service/handler/suite_policy.h"
#include "service/sealing/keyring.h"

namespace isokex::cli {

Party Party::Peer() const {
  const auto& all = suite->key_sizes;
  return {suite, sizes == &all.front() ? &all.back() : &all.front()};
}

ExpectedKey Party::PublicKey() const {
  if (suite->kind == Kind::kKem) return OfLengths({sizes->public_key});
  return OfLengths({sizes->plain_public_key, sizes->compressed_public_key});
}

ExpectedKey Party::RawPrivateKey() const {
  // The core also takes the shorter and padded layouts of other libraries.
  return {[*this](ByteView key) {
            return key.size() == sizes->private_key ||
                   CheckPrivateKey(suite->suite, sizes->role, key).ok();
          },
          absl::StrCat(sizes->private_key, " bytes")};
}

ExpectedKey Party::Ciphertext() const {
  return OfLengths({suite->ciphertext_bytes});
}

bool Party::LooksSealed(ByteView key) const {
  // See docs/sealed-keys.md. No raw key is this long and has such a header.
  constexpr size_t kOverhead = 38;
  constexpr size_t kShortestKey = 27;
  if (key.size() < 2 || key[0] != 1) return false;
  const size_t id_bytes = key[1];
  return key.size() >= kOverhead + id_bytes + kShortestKey &&
         IsSealingKeyId(AsString(key.subspan(2, id_bytes))) &&
         !RawPrivateKey().fits(key);
}

std::string_view RoleName(Role role) {
  if (role == Role::kUnspecified) return "";
  return role == Role::kAlice ? "alice" : "bob";
}

absl::StatusOr<Party> ChosenParty(const Arguments& arguments) {
  ISOKEX_LET(name, arguments.Require("suite"));
  ISOKEX_LET(suite, ParseSuite(name));
  ISOKEX_LET(role, arguments.Choice("role", {"alice", "bob"}));
  const SuiteInfo* info = FindSuite(suite);
  for (const KeySizes& sizes : info->key_sizes) {
    if (sizes.role == static_cast<Role>(role)) return Party{info, &sizes};
  }
  return UsageError(info->name,
                    info->kind == Kind::kKem
                        ? " is a KEM and takes no --role"
                        : " is a key exchange and needs --role alice or bob");
}

absl::StatusOr<SecretBytes> ReadKey(const std::string& path,
                                    const ExpectedKey& expected) {
  ISOKEX_LET(content, ReadFile(path, kMaxKeyFileBytes));
  return DecodeKeyFile(content, expected);
}

absl::StatusOr<SecretBytes> ReadPrivateKey(const Arguments& arguments,
                                           const Party& party) {
  ISOKEX_LET(path, arguments.Require("private-key"));
  const ExpectedKey raw = party.RawPrivateKey();
  absl::StatusOr<SecretBytes> key =
      ReadKey(path, {[&](ByteView bytes) {
                       return raw.fits(bytes) || party.LooksSealed(bytes);
                     },
                     raw.description + " or a sealed key"});
  if (!key.ok()) return About("--private-key FILE", key.status());
  return key;
}

}  // namespace isokex::cli
