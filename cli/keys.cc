#include "cli/keys.h"

#include "absl/status/status_macros.h"
#include "cli/files.h"
#include "service/base/errors.h"
#include "service/handler/suite_policy.h"
#include "service/sealing/sealed_key.h"

namespace isokex::cli {

Party Party::Peer() const {
  const auto& all = suite->key_sizes;
  return {suite, sizes == &all.front() ? &all.back() : &all.front()};
}

ExpectedKey Party::PublicKey() const {
  if (sizes->compressed_public_key == 0) return OfLengths({sizes->public_key});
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
  return !SealingKeyIdOf(key).empty() && !RawPrivateKey().fits(key);
}

std::string_view RoleName(Role role) {
  if (role == Role::kUnspecified) return "";
  return role == Role::kAlice ? "alice" : "bob";
}

absl::StatusOr<Party> ChosenParty(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(auto name, arguments.Require("suite"));
  ABSL_ASSIGN_OR_RETURN(auto suite, ParseSuite(name));
  ABSL_ASSIGN_OR_RETURN(auto role, arguments.Choice("role", {"alice", "bob"}));
  const SuiteInfo* info = FindSuite(suite);
  for (const KeySizes& sizes : info->key_sizes) {
    if (sizes.role == static_cast<Role>(role)) return Party{info, &sizes};
  }
  const bool has_roles = info->key_sizes.front().role != Role::kUnspecified;
  return BadInput(
      info->name, info->kind == Kind::kKem ? " is a KEM" : " is a key exchange",
      has_roles ? " and needs --role alice or bob" : " and takes no --role");
}

absl::StatusOr<SecretBytes> ReadKey(const std::string& path,
                                    const ExpectedKey& expected) {
  ABSL_ASSIGN_OR_RETURN(auto content, ReadFile(path, kMaxKeyFileBytes));
  return DecodeKeyFile(content, expected);
}

absl::StatusOr<SecretBytes> ReadPrivateKey(const Arguments& arguments,
                                           const Party& party) {
  ABSL_ASSIGN_OR_RETURN(auto path, arguments.Require("private-key"));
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
