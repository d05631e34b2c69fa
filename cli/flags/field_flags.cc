#include "cli/flags/field_flags.h"

#include <algorithm>

#include "base/assert_no_name.h"
#include "isokex/v1/outline.h"

namespace isokex::cli {
namespace {

using enum CommandInput::Source;

// clang-format off
constexpr FieldFlags kFieldFlags[] = {
    {"suite", {kSuite, "suite", "NAME", "Such as x-wing or sidh-p434; see 'isokex suites'."}},
    {"role", {kRole, "role", "alice|bob", "Whose key it is, or who computes. Only for SIDH and BigMont."}},
    {"encoding", {kChoice, "encoding", "plain|compressed", "Of the new public key; by default the suite's own."}},

    {"private_key",
     {kPrivateKeyFile, "private-key", "FILE", "Holds the private key, raw or sealed."},
     {"private-key-out", "A new file for the private key. Required.", true}},
    {"private_key.raw"},
    {"private_key.sealed"},
    {"seal", {kSwitch, "seal", "", "Have the private key sealed."}},
    {"ttl_seconds", {kNumber, "ttl-seconds", "N", "How long the sealed key stays usable."}},

    {"public_key",
     {kPublicKeyOperand, "", "PUBLIC_KEY_FILE"},
     {"public-key-out", "A new file for the public key, which is else printed."}},
    {"peer_public_key", {kPeerKeyOperand, "", "PEER_KEY_FILE"}},
    {"skip_validation", {kSwitch, "skip-validation", "", "Only for a key that was validated before."}},
    {"ciphertext",
     {kCiphertextOperand, "", "CIPHERTEXT_FILE"},
     {"ciphertext-out", "A new file for the ciphertext, which is else printed."}},
    {"implicit_rejection", {kSwitch, "implicit-rejection", "", "SIKE as specified: a bad ciphertext gives an unrelated secret, and no error."}},

    {"plaintext",
     {kMessageOperand, "", "MESSAGE_FILE"},
     {"plaintext-out", "A new file for the message, which is else printed."}},
    {"info", {kText, "info", "TEXT", "HPKE's info; decrypting needs the same."}},
    {"aad", {kText, "aad", "TEXT", "Associated data; decrypting needs the same."}},
    {"aead", {kChoice, "aead", "CIPHER", "aes-256-gcm (the default), aes-128-gcm or chacha20-poly1305."}},
    {"kdf", {kChoice, "kdf", "KDF", "hkdf-sha256 (the default), hkdf-sha384 or hkdf-sha512."}},

    {"shared_secret", {}, {"secret-out", "A new file for the secret, which is else printed."}},
    {"derive"},
    {"derive.length", {kNumber, "derive-length", "N", "Bytes of HKDF-SHA256 in place of the raw secret (32)."}},
    {"derive.salt", {kHex, "derive-salt", "HEX", "HKDF's salt."}},
    {"derive.info", {kText, "derive-info", "TEXT", "HKDF's info."}},

    {"valid"},
    {"reason"},
    {"detail"},
    {"j_invariant"},
};
// clang-format on

constexpr std::string_view FirstFieldWithoutFlags() {
  for (const outline::Rpc& rpc : outline::kRpcs) {
    for (const auto fields : {rpc.request, rpc.response}) {
      for (const outline::Field& field : fields) {
        if (std::ranges::count(kFieldFlags, field.path, &FieldFlags::path) != 1)
          return field.path;
      }
    }
  }
  return "";
}
ISOKEX_ASSERT_NO_NAME(FirstFieldWithoutFlags(),
                      "this field of the contract needs a row in kFieldFlags");

}  // namespace

std::span<const FieldFlags> AllFieldFlags() { return kFieldFlags; }

const FieldFlags& FlagsOfField(std::string_view path) {
  return *std::ranges::find(kFieldFlags, path, &FieldFlags::path);
}

}  // namespace isokex::cli
