#include "cli/keys/party.h"

#include <optional>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "base/files/text_file.h"
#include "base/suite_names.h"
#include "cli/keys/key_checks.h"
#include "core/primitives/ml_kem.h"
#include "keys/sealed_key.h"

namespace isokex::cli {

namespace {

// Of ML-KEM's expanded key, which is to be judged by its content.
std::optional<size_t> OtherPrivateKeyBytes(Suite suite) {
  if (suite == Suite::kMlKem768) return kMlKem768.expanded_key_bytes;
  if (suite == Suite::kMlKem1024) return kMlKem1024.expanded_key_bytes;
  return std::nullopt;
}

}  // namespace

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

ExpectedKey EncryptedMessage() {
  return {[](ByteView) { return true; }, "an encrypted message", "ciphertext"};
}

bool Party::LooksSealed(ByteView key) const {
  return SealedKey().fits(key) && !RawPrivateKey().fits(key);
}

std::string_view RoleFlagValue(Role role) {
  if (role == Role::kUnspecified) return "";
  return role == Role::kAlice ? "alice" : "bob";
}

absl::StatusOr<Party> ChosenParty(const Arguments& arguments,
                                  const KeyFile* file) {
  const SuiteInfo* named = file == nullptr ? nullptr : file->suite();
  const SuiteInfo* info = named;
  if (arguments.Has("suite")) {
    ABSL_ASSIGN_OR_RETURN(auto suite, ParseSuite(arguments.Get("suite")));
    info = FindSuite(suite);
  }
  if (info == nullptr) {
    if (file != nullptr && file->empty())
      return BadInput("the key's file is empty");
    return BadInput(
        "--suite is required, since only a key in PEM, DER or age's form names "
        "its own; see --help");
  }
  if (named != nullptr && named != info) {
    return BadInput("--suite says ", info->name,
                    ", but the file holds a key of ", named->name);
  }
  ABSL_ASSIGN_OR_RETURN(auto role, arguments.Choice("role", {"alice", "bob"}));
  for (const KeySizes& sizes : info->key_sizes) {
    if (sizes.role == static_cast<Role>(role)) return Party{info, &sizes};
  }
  const bool has_roles = info->key_sizes.front().role != Role::kUnspecified;
  return BadInput(
      info->name, info->kind == Kind::kKem ? " is a KEM" : " is a key exchange",
      has_roles ? " and needs --role alice or bob" : " and takes no --role");
}

absl::StatusOr<KeyFile> ReadKeyFile(const std::string& path, size_t max_bytes) {
  ABSL_ASSIGN_OR_RETURN(auto content, ReadFile(path, max_bytes));
  return KeyFile::Parse(content);
}

absl::StatusOr<SecretBytes> PublicKeyIn(const KeyFile& file,
                                        const Party& party) {
  return file.Key(*party.suite, KeyHalf::kPublic, party.PublicKey());
}

absl::StatusOr<SecretBytes> PrivateKeyIn(const KeyFile& file,
                                         const Party& party) {
  ABSL_ASSIGN_OR_RETURN(
      auto key, file.Key(*party.suite, KeyHalf::kPrivate, party.PrivateKey()));
  if (!party.LooksSealed(key))
    ABSL_RETURN_IF_ERROR(VerifyPrivateKey(party, key));
  return key;
}

}  // namespace isokex::cli
