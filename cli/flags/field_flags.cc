#include "cli/flags/field_flags.h"

#include <algorithm>

#include "base/assert_no_name.h"
#include "isokex/v1/outline.h"

namespace isokex::cli {
namespace {

using enum CommandInput::Source;

// clang-format off
constexpr FieldFlags kFieldFlags[] = {
    {"suite", {kSuite, "suite", "NAME", "A suite from 'isokex suites', such as x-wing. A key file in PEM names its own."}},
    {"role", {kRole, "role", "alice|bob", "For SIDH and BigMont: whose key it is, or for accept the side that answers. A key file in PEM names its own."}},
    {"encoding", {kChoice, "encoding", "plain|compressed", "The encoding of the new public key; by default the suite's own."}},

    {"private_key",
     {kPrivateKeyFile, "private-key", "FILE", "The file of the private key, raw or sealed."},
     {"private-key-out", "A new file for the private key. Required.", true}},
    {"private_key.raw"},
    {"private_key.sealed"},
    {"seal", {kSwitch, "seal", "", "Seal the private key with --keyring, or with the server's keyring."}},
    {"ttl_seconds", {kNumber, "ttl-seconds", "N", "How long the sealed key stays usable; by default until its sealing key is retired."}},

    {"public_key",
     {kPublicKeyOperand, "", "PUBLIC_KEY_FILE"},
     {"public-key-out", "A new file for the public key. Without it, the key is printed."}},
    {"peer_public_key", {kPeerKeyOperand, "", "PEER_KEY_FILE"}},
    {"skip_validation", {kSwitch, "skip-validation", "", "Skip the costly checks of a key that has passed 'isokex validate'. With any other key, this can leak the private key."}},
    {"ciphertext",
     {kCiphertextOperand, "", "CIPHERTEXT_FILE"},
     {"ciphertext-out", "A new file for the ciphertext. Without it, the ciphertext is printed."}},
    {"implicit_rejection", {kSwitch, "implicit-rejection", "", "Follow SIKE's specification, in which a bad ciphertext gives an unrelated secret and no error."}},

    {"plaintext",
     {kMessageOperand, "", "MESSAGE_FILE"},
     {"plaintext-out", "A new file for the message. Without it, the message is printed."}},
    {"info", {kText, "info", "TEXT", "HPKE's info. Decrypting needs the same."}},
    {"aad", {kText, "aad", "TEXT", "Associated data. Decrypting needs the same."}},
    {"aead", {kChoice, "aead", "aes-256-gcm|aes-128-gcm|chacha20-poly1305", "The cipher; by default the first. Decrypting needs the same."}},
    {"kdf", {kChoice, "kdf", "hkdf-sha256|hkdf-sha384|hkdf-sha512", "HPKE's key derivation; by default the first. Decrypting needs the same."}},

    {"new_public_key", {kNewKeyFile, "new-public-key", "FILE", "The file of the public key that the message moves to. Required."}},
    {"new_suite", {kNewSuite, "new-suite", "NAME", "The suite of --new-public-key. A key file in PEM names its own."}},
    {"new_info", {kText, "new-info", "TEXT", "The new message's info; by default none."}},
    {"new_aad", {kText, "new-aad", "TEXT", "The new message's associated data; by default none."}},
    {"new_aead", {kChoice, "new-aead", "aes-256-gcm|aes-128-gcm|chacha20-poly1305", "The new message's cipher; by default the first."}},
    {"new_kdf", {kChoice, "new-kdf", "hkdf-sha256|hkdf-sha384|hkdf-sha512", "The new message's key derivation; by default the first."}},

    {"shared_secret", {}, {"secret-out", "A new file for the secret. Without it, the secret is printed."}},
    {"derive"},
    {"derive.length", {kNumber, "derive-length", "N", "Give this many bytes of the secret's HKDF-SHA256 in place of the raw secret."}},
    {"derive.salt", {kHex, "derive-salt", "HEX", "Derive a key with this salt; 32 bytes by default."}},
    {"derive.info", {kText, "derive-info", "TEXT", "Derive a key with this info; 32 bytes by default."}},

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
