#include "core/sidh/bigmont_curve.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "core/base/secret.h"
#include "core/base/words.h"
#include "core/sidh/primes/p751.h"
#include "core/sidh/secret_scalar.h"

namespace isokex::sidh {
namespace {

// y^2 = x^3 + A x^2 + x has 4r points, and x = 3 has the prime order r.
constexpr uint64_t kA = 624450;
constexpr uint64_t kBase = 3;
constexpr FpWords kOrder = [] {
  FpWords points{};
  AddWords(points, P751::kValue, {1});
  SubWords(points, points,
           Hex("743fc8888e1d8916bab6dd6500ad5265dfe2e04882877c26"
               "ba8cd28be24d10d3e729b0bd07bc79699230b6bc69feac"));
  return ShiftRight(points, 2);
}();

uint64_t InRangeBit(const FpWords& m) {
  return LessBit(m, kOrder) & (1 ^ IsZeroBit(m));
}

}  // namespace

absl::Status BigMontCurve::CheckPrivateKey(ByteView key) {
  // The caller is told in any case whether the key is usable.
  if (Declassify(InRangeBit(ReadSecret<kFpWords>(key))))
    return absl::OkStatus();
  return Refusal(Reason::kBadPrivateKey,
                 "private_key is out of range: its last 94 bytes must be at "
                 "least 1 and below the order of BigMont's base point");
}

absl::Status BigMontCurve::DrawPrivateKey(RandomSource& random,
                                          MutableByteView key) {
  return DrawUntil(random, BitLengthVartime(kOrder), key, [](ByteView bytes) {
    return InRangeBit(WordsFromBytes<kFpWords>(bytes));
  });
}

PerCall<FpWords> BigMontCurve::AcceptKeys(std::string_view field,
                                          const PerCall<ByteView>& keys) const {
  const PerCall<FpWords> points = pass_.Map<FpWords>(
      [&](const PassCall&, ByteView key) -> absl::StatusOr<FpWords> {
        const FpWords x = WordsFromBytes<kFpWords>(key);
        if (LessBit(x, P751::kValue)) return x;
        return Refusal(
            Reason::kNonCanonical,
            absl::StrCat(
                field,
                " is not canonical: its BigMont coordinate is not below p"));
      },
      keys);
  return pass_.Map<FpWords>(
      [&](const PassCall&,
          const Judged<FpWords>& x) -> absl::StatusOr<FpWords> {
        if (!x.fault) return x.key;
        return Refusal(
            *x.fault,
            absl::StrCat(field, " has a BigMont point of order 4 or less"));
      },
      pass_.InLanes(
          [&](const auto& x) { return arithmetic_.CheckOverFp(kA, x); },
          points));
}

PerCall<Bytes> BigMontCurve::MakePublicKeys(
    const PerCall<ByteView>& private_keys) const {
  const PerCall<FpWords> base =
      pass_.Map<FpWords>([](const PassCall&) { return FpWords{kBase}; });
  return pass_.Map<Bytes>(
      [](const PassCall&, const SecretBytes& x) {
        Bytes key(x.begin(), x.end());
        MarkPublic(key);  // It is part of the public key.
        return key;
      },
      Agree(private_keys, base));
}

PerCall<SecretBytes> BigMontCurve::Agree(const PerCall<ByteView>& private_keys,
                                         const PerCall<FpWords>& peers) const {
  const PerCall<FpWords> multipliers = pass_.Map<FpWords>(
      [](const PassCall&, ByteView key) {
        // m + 3r always has as many bits as p.
        FpWords multiplier;
        AddWords(multiplier, ReadSecret<kFpWords>(key), MulWords(kOrder, 3));
        return multiplier;
      },
      private_keys);
  return pass_.Map<SecretBytes>(
      [](const PassCall&, const FpWords& x) {
        SecretBytes bytes(kBytes);
        WordsToBytes(x, bytes);
        return bytes;
      },
      pass_.InLanes(
          [&](const auto&... lanes) {
            return arithmetic_.MultiplyOverFp(kA, lanes...);
          },
          multipliers, peers));
}

}  // namespace isokex::sidh
