#include "keys/fingerprint.h"

#include <array>
#include <cstdint>
#include <string_view>

#include "absl/status/status_macros.h"
#include "absl/strings/escaping.h"
#include "core/engine/catalog.h"
#include "core/primitives/hash.h"

namespace isokex {
namespace {

// This is not inlined, so that its frames lie in the stack that is wiped.
[[gnu::noinline]] Sha256Digest DigestOfSpelling(Suite suite, Role role,
                                                ByteView private_key) {
  constexpr std::string_view kLabel = "isokex key fingerprint";
  SecretBytes input;
  input.reserve(kLabel.size() + (2 * sizeof(uint32_t)) + private_key.size());
  input.assign(kLabel.begin(), kLabel.end());
  for (const uint32_t number :
       {static_cast<uint32_t>(suite), static_cast<uint32_t>(role)}) {
    for (const int shift : {24, 16, 8, 0}) input.push_back(number >> shift);
  }
  input.insert(input.end(), private_key.begin(), private_key.end());
  return Sha256(input);
}

[[gnu::noinline]] absl::StatusOr<Sha256Digest> DigestOfCanonicalForm(
    Suite suite, Role role, ByteView private_key) {
  ABSL_RETURN_IF_ERROR(CheckPrivateKey(suite, role, private_key));
  ABSL_ASSIGN_OR_RETURN(const SecretBytes canonical,
                        FindScheme(suite)->CanonicalPrivateKey(private_key));
  return DigestOfSpelling(suite, role, canonical);
}

}  // namespace

absl::StatusOr<std::string> KeyFingerprint(Suite suite, Role role,
                                           ByteView private_key) {
  // The canonical form of an ML-KEM seed costs a key generation, so each thread
  // remembers some answers. They are digests, which are as safe to show as the
  // fingerprints themselves.
  struct Remembered {
    Sha256Digest spelling;
    Sha256Digest fingerprint;
  };
  thread_local std::array<Remembered, 64> recent = {};
  constexpr size_t kHashStackBytes = size_t{4} << 10;
  constexpr size_t kSchemeStackBytes = size_t{64} << 10;

  const Sha256Digest spelling = DigestOfSpelling(suite, role, private_key);
  WipeStack(kHashStackBytes);
  Remembered& slot = recent[spelling.front() % recent.size()];
  if (slot.spelling != spelling) {
    const auto fingerprint = DigestOfCanonicalForm(suite, role, private_key);
    WipeStack(kSchemeStackBytes);
    ABSL_RETURN_IF_ERROR(fingerprint.status());
    slot = {spelling, *fingerprint};
  }
  return absl::BytesToHexString(AsString(slot.fingerprint));
}

std::string PublicKeyDigest(ByteView public_key) {
  return absl::BytesToHexString(AsString(Sha256(public_key)));
}

}  // namespace isokex
