#include "core/sidh/steps.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/secret.h"
#include "core/base/words.h"
#include "core/sidh/key_codec.h"
#include "core/sidh/secret_scalar.h"

namespace isokex::sidh {
namespace {

// What is wrong with a key, in words that follow its name.
std::string Explain(const ParameterSet& set, int owner, Reason fault) {
  const int ell = OtherEll(owner);
  const std::string order = absl::StrCat(ell, "^", set.Exponent(ell));
  switch (fault) {
    case Reason::kNonCanonical:
      return "is not canonical: a number is out of range, or a reserved bit is "
             "set";
    case Reason::kDegenerateCurve:
      return "describes no elliptic curve: an x-coordinate is 0, or A^2 = 4";
    case Reason::kSubfieldCurve:
      return "lies on a curve whose j-invariant is in Fp, as a starting "
             "curve's is";
    case Reason::kNotSupersingular:
      return "lies on a curve that is not supersingular; it may have been "
             "damaged";
    case Reason::kBadBasisHint:
      return absl::StrCat("names no basis of the ", order, "-torsion");
    case Reason::kWrongPointOrder:
      return absl::StrCat("has a point whose order is not ", order);
    case Reason::kDependentPoints:
      return "has points that are not independent";
    case Reason::kWrongOrientation:
      return "has its points in the wrong orientation; P and Q may be "
             "exchanged";
    default:
      return "is not valid";
  }
}

// Names the suite whose plain keys have this pairing. Only SIKE has a first
// round, and only SIDH has plain keys with the other generators.
std::string SuiteWith(const KeyPairing& pairing, const ParameterSet& set,
                      bool in_sike) {
  const std::string_view suffix = pairing.edition_suffix;
  const bool is_sike = suffix == "_ROUND1" || (suffix.empty() && in_sike);
  return absl::StrCat(is_sike ? "SIKE_" : "SIDH_",
                      absl::AsciiStrToUpper(set.prime_name), suffix);
}

// Always fresh from the system, since a known point could be aimed at.
absl::StatusOr<Challenge> DrawChallenge(const ParameterSet& set) {
  Fp2Words number;
  ABSL_RETURN_IF_ERROR(SystemRandom().Fill(
      {reinterpret_cast<uint8_t*>(&number), sizeof number}));
  number = Declassify(number);  // It meets only a public key.
  return Challenge{{LowBits(number.re, set.FpBits() - 1),
                    LowBits(number.im, set.FpBits() - 1)}};
}

// 1 if the points are the same, which also makes the curves so.
uint64_t SamePointsBit(const TripleWords& first, const TripleWords& second) {
  const auto bytes = [](const TripleWords& x) {
    return ByteView(reinterpret_cast<const uint8_t*>(&x), sizeof x);
  };
  return EqualBit(bytes(first), bytes(second));
}

}  // namespace

Context SidhSteps::ContextFor(int ell) const {
  const Resources& resources = pass_.resources();
  return {set_, ell, resources.workspace,
          resources.dlog == DlogMethod::kOnTheFly};
}

PerCall<SecretBytes> SidhSteps::DrawPrivateKeys(int ell) const {
  return pass_.Map<SecretBytes>(
      [&](const PassCall&) -> absl::StatusOr<SecretBytes> {
        SecretBytes key(set_.Secrets(ell).bytes);
        ABSL_RETURN_IF_ERROR(
            DrawSecretScalar(set_.Secrets(ell), pass_.resources().random, key));
        return key;
      });
}

PerCall<ScalarWords> SidhSteps::ReadSecrets(
    int ell, const PerCall<ByteView>& private_keys, size_t offset) const {
  return pass_.Map<ScalarWords>(
      [&](const PassCall&, ByteView key) {
        return ReadSecret(key.subspan(offset, set_.Secrets(ell).bytes));
      },
      private_keys);
}

PerCall<TripleWords> SidhSteps::Generate(
    int ell, const PerCall<ScalarWords>& secrets) const {
  return pass_.InLanes(
      [&](const auto& k) { return arithmetic_.Generate(ContextFor(ell), k); },
      secrets);
}

PerCall<OwnCompressedKey> SidhSteps::GenerateCompressed(
    int ell, Scale scale, const PerCall<ScalarWords>& secrets) const {
  PerCall<OwnCompressedKey> keys = pass_.InLanes(
      [&](const auto& k) {
        return arithmetic_.GenerateCompressed(ContextFor(ell), scale, k);
      },
      secrets);
  pass_.ForEach(
      [](const PassCall&, const OwnCompressedKey& key) {
        if (!key.compressed.fault) return absl::OkStatus();
        return Refusal(
            *key.compressed.fault,
            "this private key's curve has no basis to compress over; "
            "ask for the plain encoding");
      },
      keys);
  return keys;
}

PerCall<Bytes> SidhSteps::MakePublicKeys(
    int ell, bool compressed, const PerCall<ScalarWords>& secrets) const {
  if (compressed) {
    return pass_.Map<Bytes>(
        [&](const PassCall&, const OwnCompressedKey& own) {
          return WriteCompressedKey(set_, ell, own.compressed.key);
        },
        GenerateCompressed(ell, Scale::kFirstUnitIsOne, secrets));
  }
  return pass_.Map<Bytes>(
      [&](const PassCall&, const TripleWords& x) {
        return WritePlainKey(set_, Declassify(x));  // It is the public key.
      },
      Generate(ell, secrets));
}

template <class Key>
auto SidhSteps::JudgeAny(int ell, Checks checks,
                         const PerCall<Key>& keys) const {
  const PerCall<Challenge> challenges = pass_.Map<Challenge>(
      [&](const PassCall&, const Key&) {
        return checks == Checks::kCheap ? Challenge{} : DrawChallenge(set_);
      },
      keys);
  return pass_.InLanes(
      [&](const auto&... lanes) {
        return arithmetic_.Check(ContextFor(ell), checks, lanes...);
      },
      keys, challenges);
}

PerCall<Judged<PlainKey>> SidhSteps::Judge(
    int ell, Checks checks, const PerCall<TripleWords>& keys) const {
  return JudgeAny(ell, checks, keys);
}

PerCall<Judged<CompressedKey>> SidhSteps::Judge(
    int ell, Checks checks, const PerCall<CompressedKey>& keys) const {
  return JudgeAny(ell, checks, keys);
}

PerCall<Judged<ClearedKey>> SidhSteps::JudgeAndClear(
    const PerCall<CompressedKey>& keys) const {
  return pass_.InLanes(
      [&](const auto&... lanes) {
        return arithmetic_.CheckAndClear(ContextFor(3), lanes...);
      },
      keys,
      pass_.Map<Challenge>(
          [&](const PassCall&, const CompressedKey&) {
            return DrawChallenge(set_);
          },
          keys));
}

template <class Parsed, class Key, class Read>
PerCall<Key> SidhSteps::Accept(int ell, std::string_view field,
                               const PerCall<ByteView>& keys, Read read) const {
  using MaybeJudged = std::optional<Judged<Key>>;
  const Request& request = pass_.first_request();
  const PerCall<Judged<Key>> judged = Judge(
      ell, request.skip_validation ? Checks::kCheap : Checks::kFull,
      pass_.Map<Parsed>(
          [&](const PassCall&, ByteView key) { return read(ell, key); }, keys));
  const PerCall<Reason> faults = pass_.Map<Reason>(
      [](const PassCall&, const MaybeJudged& key) {
        return key ? key->fault : Reason::kNonCanonical;
      },
      Pass::OrNone(judged));

  // Mixing up the roles is the commonest mistake, so a refusal looks for it.
  const int other = OtherEll(ell);
  const auto read_as_others = [&](const PassCall&, ByteView key, Reason fault) {
    const bool possible = std::is_same_v<Key, PlainKey>
                              ? fault == Reason::kWrongPointOrder
                              : key.size() == CompressedKeyBytes(set_, other);
    return possible && request.role != Role::kUnspecified ? read(other, key)
                                                          : std::nullopt;
  };
  const PerCall<Judged<Key>> as_others = Judge(
      other, Checks::kFull, pass_.Map<Parsed>(read_as_others, keys, faults));

  pass_.ForEach(
      [&](const PassCall&, Reason fault, const MaybeJudged& key,
          const MaybeJudged& others) {
        if constexpr (std::is_same_v<Key, PlainKey>) {
          if (fault == Reason::kOtherSuite) {
            return Refusal(
                fault,
                absl::StrCat(field, " was made under ",
                             SuiteWith(*key->key.foreign_pairing, set_,
                                       request.role == Role::kUnspecified),
                             ", which has other generators; both sides must "
                             "use the same suite"));
          }
        }
        std::string message =
            absl::StrCat(field, " ", Explain(set_, ell, fault));
        if (others && !others->fault) {
          absl::StrAppend(
              &message, ". It is a valid key of the other role: ",
              ell == 2 ? "Bob's, where Alice's" : "Alice's, where Bob's",
              " was expected");
        }
        return Refusal(fault, message);
      },
      faults, Pass::OrNone(judged), Pass::OrNone(as_others));
  return pass_.Map<Key>(
      [](const PassCall&, const Judged<Key>& sound) { return sound.key; },
      judged);
}

AcceptedKeys SidhSteps::AcceptKeys(int ell, std::string_view field,
                                   const PerCall<ByteView>& keys) const {
  const auto is_plain = [&](const std::optional<ByteView>& key) {
    return key && key->size() == PlainKeyBytes(set_);
  };
  if (std::ranges::any_of(keys, is_plain)) {
    return Accept<TripleWords, PlainKey>(
        ell, field, keys,
        [&](int, ByteView key) { return ReadPlainKey(set_, key); });
  }
  return Accept<CompressedKey, CompressedKey>(
      ell, field, keys, [&](int owner, ByteView key) {
        return ReadCompressedKey(set_, owner, key);
      });
}

template <class Key>
PerCall<SecretBytes> SidhSteps::AgreeWithAny(
    int ell, const PerCall<ScalarWords>& secrets,
    const PerCall<Key>& keys) const {
  return pass_.Map<SecretBytes>(
      [&](const PassCall&, const Fp2Words& j) { return WriteFp2(set_, j); },
      pass_.InLanes(
          [&](const auto&... lanes) {
            return arithmetic_.Agree(ContextFor(ell), lanes...);
          },
          secrets, keys));
}

PerCall<SecretBytes> SidhSteps::Agree(int ell,
                                      const PerCall<ScalarWords>& secrets,
                                      const AcceptedKeys& keys) const {
  return std::visit(
      [&](const auto& peers) { return AgreeWithAny(ell, secrets, peers); },
      keys);
}

PerCall<SecretBytes> SidhSteps::Agree(int ell,
                                      const PerCall<ScalarWords>& secrets,
                                      const PerCall<ClearedKey>& keys) const {
  return AgreeWithAny(ell, secrets, keys);
}

std::pair<PerCall<Bytes>, PerCall<SecretBytes>>
SidhSteps::MakePlainKeysAndAgree(const PerCall<ScalarWords>& secrets,
                                 const AcceptedKeys& keys) const {
  const PerCall<KeyAndSharedJ> results = pass_.InLanes(
      [&](const auto&... lanes) {
        return arithmetic_.GenerateAndAgree(ContextFor(2), lanes...);
      },
      secrets, Expand(3, keys));
  const auto key = [&](const PassCall&, const KeyAndSharedJ& result) {
    // It is the public key.
    return WritePlainKey(set_, Declassify(result.key));
  };
  const auto j = [&](const PassCall&, const KeyAndSharedJ& result) {
    return WriteFp2(set_, result.j);
  };
  return {pass_.Map<Bytes>(key, results), pass_.Map<SecretBytes>(j, results)};
}

PerCall<uint64_t> SidhSteps::MatchBits(int ell,
                                       const PerCall<ScalarWords>& secrets,
                                       const PerCall<PlainKey>& keys) const {
  return pass_.Map<uint64_t>(
      [](const PassCall&, const TripleWords& repeated, const PlainKey& key) {
        return SamePointsBit(repeated, key.x);
      },
      Generate(ell, secrets), keys);
}

// A repeated key is secret unless it matches, so it cannot be compressed.
PerCall<uint64_t> SidhSteps::MatchBits(int ell,
                                       const PerCall<ScalarWords>& secrets,
                                       const PerCall<ClearedKey>& keys) const {
  return pass_.InLanes(
      [&](const auto&... lanes) {
        return arithmetic_.Match(ContextFor(ell), lanes...);
      },
      secrets, keys);
}

PerCall<Bytes> SidhSteps::JInvariants(const AcceptedKeys& keys) const {
  const PerCall<Fp2Words> curves = std::visit(
      [&](const auto& any) {
        return pass_.Map<Fp2Words>(
            [](const PassCall&, const auto& key) { return key.a; }, any);
      },
      keys);
  return pass_.Map<Bytes>(
      [&](const PassCall&, const Fp2Words& j) {
        const SecretBytes bytes = WriteFp2(set_, j);
        return Bytes(bytes.begin(), bytes.end());
      },
      pass_.InLanes([&](const auto& a) { return arithmetic_.JInvariant(a); },
                    curves));
}

PerCall<PlainKey> SidhSteps::Expand(int ell, const AcceptedKeys& keys) const {
  if (const auto* plain = std::get_if<PerCall<PlainKey>>(&keys)) return *plain;
  return pass_.InLanes(
      [&](const auto& lanes) {
        return arithmetic_.Decompress(ContextFor(ell), lanes);
      },
      std::get<PerCall<CompressedKey>>(keys));
}

PerCall<Bytes> SidhSteps::Encode(int ell, Encoding encoding,
                                 const AcceptedKeys& keys) const {
  // A compressed key may name a later basis than the first, so it too is
  // expanded before it is compressed.
  const PerCall<PlainKey> plain = Expand(ell, keys);
  if (encoding == Encoding::kPlain) {
    return pass_.Map<Bytes>(
        [&](const PassCall&, const PlainKey& key) {
          return WritePlainKey(set_, key.x);
        },
        plain);
  }
  return pass_.Map<Bytes>(
      [&](const PassCall&,
          const Judged<CompressedKey>& judged) -> absl::StatusOr<Bytes> {
        if (!judged.fault) return WriteCompressedKey(set_, ell, judged.key);
        return Refusal(
            *judged.fault,
            "public_key lies on a curve with no basis to compress over");
      },
      pass_.InLanes(
          [&](const auto& lanes) {
            return arithmetic_.Compress(ContextFor(ell), lanes);
          },
          plain));
}

}  // namespace isokex::sidh
