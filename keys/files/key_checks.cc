#include "keys/files/key_checks.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"

namespace isokex {
namespace {

// Hands out the given bytes, in order.
class Replay final : public RandomSource {
 public:
  explicit Replay(ByteView bytes) : left_(bytes) {}

  absl::Status Fill(MutableByteView out) override {
    if (out.size() > left_.size())
      return absl::InternalError("the key cannot be made again");
    std::ranges::copy(left_.first(out.size()), out.begin());
    left_ = left_.subspan(out.size());
    return absl::OkStatus();
  }

 private:
  ByteView left_;
};

// This is 5L - 1 in little-endian order, where L is the order of X25519's base
// point. Clamping leaves it alone. As a private key it negates the multiples of
// the base point, which keeps their x-coordinate, and it moves all other
// points.
constexpr uint8_t kMinusOne[] = {
    0xa0, 0x23, 0xcd, 0xd0, 0x83, 0xef, 0x5b, 0xb8, 0x2f, 0x10, 0xd6,
    0x2e, 0x59, 0xe1, 0x5a, 0x68, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
    0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x50};

}  // namespace

absl::Status CheckLength(const NamedKey& key) {
  ABSL_ASSIGN_OR_RETURN(const Party owner, Party::Of(key.suite, key.role));
  ExpectedKey expected = owner.RawPrivateKey();
  Reason reason = Reason::kBadPrivateKey;
  if (key.half == KeyHalf::kPublic) {
    expected = owner.PublicKey();
    reason = Reason::kWrongLength;
  } else if (key.is_sealed) {
    expected = SealedKey();
    reason = Reason::kBadSealedKey;
  }
  if (expected.fits(key.bytes)) return absl::OkStatus();
  return Refusal(
      reason, absl::StrCat("found ", Describe(key), " with ", key.bytes.size(),
                           " bytes; expected ", expected.description));
}

absl::Status VerifyPrivateKey(const Party& party, ByteView key) {
  const Suite suite = party.suite->suite;
  // Only a KEM's private key can hold its public key.
  if (party.suite->kind != Kind::kKem)
    return CheckPrivateKey(suite, party.role(), key);
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  return engine
      .Run({.operation = Operation::kDerivePublicKey,
            .suite = suite,
            .private_key = key})
      .status;
}

absl::Status VerifyKeyPair(const NamedKey& private_key, ByteView public_key) {
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  Request request = {.operation = Operation::kDerivePublicKey,
                     .suite = private_key.suite,
                     .role = private_key.role,
                     .private_key = private_key.bytes};
  const auto is_stated = [&](const Response& derived) {
    return derived.status.ok() &&
           std::ranges::equal(derived.public_key, public_key);
  };
  const Response usual = engine.Run(request);
  if (!usual.status.ok() || is_stated(usual)) return usual.status;
  if (private_key.role != Role::kUnspecified) {
    request.encoding = Encoding::kPlain;
    if (is_stated(engine.Run(request))) return absl::OkStatus();
    request.encoding = Encoding::kCompressed;
    const Response compressed = engine.Run(request);
    // Decompressing rescales the points, which gives the key a third spelling.
    if (is_stated(compressed) ||
        is_stated(engine.Run({.operation = Operation::kDecompressPublicKey,
                              .suite = private_key.suite,
                              .role = private_key.role,
                              .public_key = compressed.public_key}))) {
      return absl::OkStatus();
    }
  }
  return Refusal(Reason::kBadPrivateKey,
                 absl::StrCat("found ", Describe(private_key),
                              " beside a public key that is not its own"));
}

absl::Status CheckIsNoPrivateKey(Suite suite, ByteView public_key) {
  if (suite != Suite::kX25519) return absl::OkStatus();
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  const Response negated =
      engine.Run({.operation = Operation::kComputeSharedSecret,
                  .suite = suite,
                  .private_key = kMinusOne,
                  .public_key = public_key});
  // A point of small order is left for the operation to refuse in its own
  // words.
  if (ReasonOf(negated.status) == Reason::kWrongPointOrder ||
      std::ranges::equal(negated.shared_secret, public_key)) {
    return absl::OkStatus();
  }
  return Refusal(
      public_key.back() >= 0x80 ? Reason::kNonCanonical
                                : Reason::kWrongPointOrder,
      "found 32 bytes that are the public key of no X25519 private key; if "
      "they are the private key itself, 'isokex public-key' makes its public "
      "key");
}

absl::StatusOr<SecretBytes> WholePrivateKey(const Party& party, ByteView key) {
  if (party.suite->kind != Kind::kKem || key.size() >= party.sizes->private_key)
    return SecretBytes(key.begin(), key.end());
  // Such a key is just what generating it drew.
  Replay drawn(key);
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  Response pair = engine.Run({.suite = party.suite->suite}, drawn);
  ABSL_RETURN_IF_ERROR(pair.status);
  return std::move(pair.private_key);
}

}  // namespace isokex
