#include "core/sidh/sike.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/secret.h"
#include "core/base/words.h"
#include "core/primitives/cshake.h"
#include "core/primitives/hash.h"
#include "core/sidh/key_codec.h"
#include "core/sidh/secret_scalar.h"
#include "core/sidh/sike_round1.h"
#include "core/sidh/steps.h"

namespace isokex::sidh {
namespace {

// A private key is a fallback message s, the scalar k, the public key and, if
// compressed, x(P + [k]Q). One that is cut after k will do too.
struct Layout {
  explicit Layout(const ParameterSet& set)
      : compressed(set.edition.compresses),
        owner(compressed ? 2 : 3),
        sender(OtherEll(owner)),
        message(set.message_bytes),
        scalar(set.Secrets(owner).bytes),
        public_key(compressed ? CompressedKeyBytes(set, owner)
                              : PlainKeyBytes(set)),
        kernel(compressed ? 2 * set.FpBytes() : 0),
        shared_secret(IsRound1(set) ? RoundsOf(set)->first_secret_bytes
                                    : message) {}

  size_t cut() const { return message + scalar; }
  size_t whole() const { return cut() + public_key + kernel; }
  ByteView Scalar(ByteView key) const { return key.subspan(message, scalar); }
  ByteView StoredPublicKey(ByteView key) const {
    return key.subspan(cut(), public_key);
  }

  bool compressed;
  // The ell of the key pair's owner, and of whoever encapsulates to it.
  int owner;
  int sender;
  // The sizes of the parts.
  size_t message;
  size_t scalar;
  size_t public_key;
  size_t kernel;
  size_t shared_secret;
};

// What a hash is for. Only round 1 tells these apart, by their numbers.
enum class Domain : uint8_t { kEphemeral = 0, kSharedSecret = 1, kMask = 2 };

absl::Status Hash(const ParameterSet& set, Domain domain,
                  std::initializer_list<ByteView> parts, MutableByteView out) {
  return IsRound1(set) ? CShake256(static_cast<uint8_t>(domain), parts, out)
                       : Shake256(parts, out);
}

template <class Vector>
void Append(Vector& out, ByteView bytes) {
  out.insert(out.end(), bytes.begin(), bytes.end());
}

absl::Status DrawMessage(RandomSource& random, MutableByteView message) {
  ABSL_RETURN_IF_ERROR(random.Fill(message));
  MarkSecret(message);
  return absl::OkStatus();
}

// The sender's k, which follows from the message so that the owner can repeat
// the encryption.
absl::StatusOr<ScalarWords> DeriveEphemeral(const ParameterSet& set,
                                            ByteView message,
                                            ByteView public_key) {
  const Layout layout(set);
  SecretBytes hash(set.Secrets(layout.sender).bytes);
  ABSL_RETURN_IF_ERROR(
      Hash(set, Domain::kEphemeral, {message, public_key}, hash));
  const ScalarWords k = ReadSecret(hash);
  return layout.compressed ? MulWords(LowBits(k, set.ephemeral_bits), 3)
                           : LowBits(k, set.Exponent(2));
}

// Masks a message with a hash of the shared j-invariant, or unmasks it.
absl::StatusOr<SecretBytes> ApplyMask(const ParameterSet& set, ByteView j,
                                      ByteView message) {
  SecretBytes masked(message.size());
  ABSL_RETURN_IF_ERROR(Hash(set, Domain::kMask, {j}, masked));
  for (size_t i = 0; i < masked.size(); ++i) masked[i] ^= message[i];
  return masked;
}

absl::Status WriteSharedSecret(const ParameterSet& set, ByteView message,
                               ByteView ciphertext, Response& response) {
  response.shared_secret.resize(Layout(set).shared_secret);
  return Hash(set, Domain::kSharedSecret, {message, ciphertext},
              response.shared_secret);
}

// Gives `use` the verdicts on the senders' keys in the ciphertexts. A call has
// none if its ciphertext is not canonical.
//
// With its scalars in range and its hints the first, a compressed ciphertext is
// the only one, up to sign, that stands for its plain key.
template <class Use>
void WithSendersKeys(const Pass& pass, const ParameterSet& set,
                     const SidhSteps& steps, Use use) {
  const Layout layout(set);
  if (layout.compressed) {
    use(steps.JudgeAndClear(pass.Map<CompressedKey>([&](const PassCall& call) {
      return ReadCiphertextKey(set, call.request.ciphertext);
    })));
  } else {
    use(steps.Judge(layout.sender, Checks::kOfCiphertext,
                    pass.Map<TripleWords>([&](const PassCall& call) {
                      return ReadPlainKey(set, call.request.ciphertext);
                    })));
  }
}

// Fails the calls whose private key holds another public key than `derived`.
// The usual cause is a key of the other round, so a refusal looks for that.
void RefuseOtherPublicKeys(const Pass& pass, const ParameterSet& set,
                           const Arithmetic& arithmetic,
                           const PerCall<ScalarWords>& secrets,
                           const PerCall<Bytes>& derived) {
  const Layout layout(set);
  const auto fits = [&](const PassCall& call, const Bytes& public_key) {
    const ByteView key = call.request.private_key;
    return key.size() == layout.cut() ||
           std::ranges::equal(layout.StoredPublicKey(key), public_key);
  };
  const PerCall<ScalarWords> unfit = pass.Map<ScalarWords>(
      [&](const PassCall& call, const ScalarWords& k, const Bytes& public_key) {
        return fits(call, public_key) ? std::nullopt : std::optional(k);
      },
      secrets, derived);
  PerCall<Bytes> of_other_round(unfit.size());
  if (const BothRounds* rounds = RoundsOf(set)) {
    of_other_round =
        SidhSteps(pass, IsRound1(set) ? *rounds->last : *rounds->first,
                  arithmetic)
            .MakePublicKeys(layout.owner, /*compressed=*/false, unfit);
  }
  pass.ForEach(
      [&](const PassCall& call, const ScalarWords&,
          const std::optional<Bytes>& other) {
        std::string message =
            "private_key holds a public key that does not match its secret";
        if (other && fits(call, *other)) {
          absl::StrAppend(&message, ". It is a key of ",
                          IsRound1(set) ? "the final round" : "round 1",
                          ": use SIKE_", absl::AsciiStrToUpper(set.prime_name),
                          IsRound1(set) ? "" : "_ROUND1");
        }
        return Refusal(Reason::kBadPrivateKey, message);
      },
      unfit, Pass::OrNone(of_other_round));
}

// Every cause gets these words, so that a failure reveals only that it is one.
absl::Status DecryptionFailed() {
  return Refusal(Reason::kDecryptionFailed,
                 "ciphertext was altered, or made for another key or suite");
}

// Recovers the message, and encrypts it again. Unless that gives the same
// ciphertext, the call fails, or with implicit_rejection the private key's
// fallback takes the message's place.
template <class Key>
void OpenCiphertexts(const Pass& pass, const ParameterSet& set,
                     const SidhSteps& steps,
                     const PerCall<Judged<Key>>& judged) {
  const Layout layout(set);
  // Crafted points would leak the private key through zero values and the CPU's
  // frequency, so it touches only valid ones. The others are rejected in the
  // open, since anyone can see their fault.
  const PerCall<Key> sent = pass.Map<Key>(
      [](const PassCall&, const Judged<Key>& key) {
        return key.fault ? std::nullopt : std::optional(key.key);
      },
      judged);
  const PerCall<ScalarWords> secrets = steps.ReadSecrets(
      layout.owner, pass.Input(&Request::private_key), layout.message);
  const PerCall<SecretBytes> messages = pass.Map<SecretBytes>(
      [&](const PassCall& call, ByteView j) {
        return ApplyMask(set, j, call.request.ciphertext.last(layout.message));
      },
      steps.Agree(layout.owner, secrets, sent));

  // A private key that is cut lacks the public key, which must be made again.
  const PerCall<Bytes> remade_keys = steps.MakePublicKeys(
      layout.owner, layout.compressed,
      pass.Map<ScalarWords>(
          [&](const PassCall& call, const ScalarWords& k, const Key&) {
            const bool cut = call.request.private_key.size() == layout.cut();
            return cut ? std::optional(k) : std::nullopt;
          },
          secrets, sent));
  const PerCall<ScalarWords> ephemerals = pass.Map<ScalarWords>(
      [&](const PassCall& call, ByteView message,
          const std::optional<Bytes>& remade) {
        return DeriveEphemeral(
            set, message,
            remade ? *remade
                   : layout.StoredPublicKey(call.request.private_key));
      },
      messages, Pass::OrNone(remade_keys));
  const PerCall<uint64_t> match_bits =
      steps.MatchBits(layout.sender, ephemerals, sent);

  pass.ForEach(
      [&](const PassCall& call, const std::optional<SecretBytes>& message,
          const std::optional<uint64_t>& match_bit) {
        // The caller has asked for this one bit. It is the verdict on the whole
        // ciphertext, which passes only if its sender knew the message.
        if (!call.request.implicit_rejection &&
            Declassify(match_bit.value_or(0)) == 0) {
          return DecryptionFailed();
        }
        const ByteView fallback =
            call.request.private_key.first(layout.message);
        SecretBytes chosen(fallback.begin(), fallback.end());
        MarkSecret(chosen);
        if (match_bit.has_value()) CopyIf(*match_bit, *message, chosen);
        return WriteSharedSecret(set, chosen, call.request.ciphertext,
                                 call.response);
      },
      Pass::OrNone(messages), Pass::OrNone(match_bits));
}

}  // namespace

// Other suites have tested round 1's primes, but none of them uses its hash.
KnownAnswer Sike::known_answer() const {
  if (!IsRound1(set())) return IsogenyScheme::known_answer();
  return {"cSHAKE", [this](const Resources&) -> absl::StatusOr<bool> {
            Bytes digest(8);
            ABSL_RETURN_IF_ERROR(Hash(set(), Domain::kEphemeral, {}, digest));
            return digest ==
                   Bytes{0xf6, 0xcf, 0x6c, 0x8a, 0x6e, 0x35, 0x7f, 0x14};
          }};
}

SuiteInfo Sike::Describe() const {
  const Layout layout(set());
  return {.kind = Kind::kKem,
          .security = Security::kBroken,
          .key_sizes = {{.private_key = layout.whole(),
                         .public_key = layout.public_key}},
          .shared_secret_bytes = layout.shared_secret,
          .ciphertext_bytes =
              layout.message + (layout.compressed ? CiphertextKeyBytes(set())
                                                  : PlainKeyBytes(set())),
          .security_note = kBrokenNote};
}

Steps Sike::MicrosOfSteps(const Request& /*request*/) const {
  return MicrosFor({set().edition.compresses, set().edition.compresses});
}

absl::Status Sike::CheckPrivateKey(const SuiteInfo& suite, Role role,
                                   ByteView key) const {
  const Layout layout(set());
  if (key.size() != layout.whole() && key.size() != layout.cut()) {
    return WrongPrivateKeyLength(
        suite, role, key.size(),
        absl::StrCat(", or ", layout.cut(), " without the public key"));
  }
  ABSL_RETURN_IF_ERROR(
      CheckSecretScalar(set(), layout.owner, layout.Scalar(key)));
  // The caller is told in any case whether the key is usable, here and below.
  if (layout.compressed && Declassify(layout.Scalar(key)[0] & 1) != 0) {
    return Refusal(Reason::kBadPrivateKey,
                   absl::StrCat("private_key has an odd scalar; ", suite.name,
                                " takes an even one"));
  }
  if (key.size() == layout.cut()) return absl::OkStatus();
  const ByteView stored = layout.StoredPublicKey(key);
  Fp2Words kernel;
  const bool canonical =
      layout.compressed
          ? Declassify(ReadFp2(set(), key.last(layout.kernel), kernel)) &&
                ReadCompressedKey(set(), layout.owner, stored).has_value()
          : ReadPlainKey(set(), stored).has_value();
  if (canonical) return absl::OkStatus();
  return Refusal(Reason::kBadPrivateKey,
                 "private_key is not canonical: a number after its scalar is "
                 "out of range");
}

absl::StatusOr<SecretBytes> Sike::CanonicalPrivateKey(ByteView key) const {
  const ByteView cut = key.first(Layout(set()).cut());
  return SecretBytes(cut.begin(), cut.end());
}

void Sike::GenerateKeyPair(const Pass& pass) const {
  const SidhSteps steps = StepsOf(pass);
  const Layout layout(set());
  const PerCall<SecretBytes> cut_keys = pass.Map<SecretBytes>(
      [&](const PassCall&) -> absl::StatusOr<SecretBytes> {
        RandomSource& random = pass.resources().random;
        SecretBytes key(layout.cut());
        ABSL_RETURN_IF_ERROR(
            DrawMessage(random, MutableByteView(key).first(layout.message)));
        ABSL_RETURN_IF_ERROR(
            DrawSecretScalar(set().Secrets(layout.owner), random,
                             MutableByteView(key).last(layout.scalar)));
        return key;
      });
  const PerCall<ScalarWords> secrets =
      steps.ReadSecrets(layout.owner, pass.ViewsOf(cut_keys), layout.message);
  const auto answer = [](const PassCall& call, const SecretBytes& cut_key,
                         const Bytes& public_key) {
    call.response.public_key = public_key;
    call.response.private_key = cut_key;
    Append(call.response.private_key, public_key);
  };
  if (!layout.compressed) {
    pass.ForEach(
        answer, cut_keys,
        steps.MakePublicKeys(layout.owner, /*compressed=*/false, secrets));
    return;
  }
  pass.ForEach(
      [&](const PassCall& call, const SecretBytes& cut_key,
          const OwnCompressedKey& own) {
        answer(call, cut_key,
               WriteCompressedKey(set(), layout.owner, own.compressed.key));
        Append(call.response.private_key, WriteFp2(set(), own.kernel_x));
      },
      cut_keys,
      steps.GenerateCompressed(layout.owner, Scale::kFirstUnitIsOne, secrets));
}

void Sike::DerivePublicKey(const Pass& pass) const {
  const SidhSteps steps = StepsOf(pass);
  const Layout layout(set());
  const PerCall<ScalarWords> secrets = steps.ReadSecrets(
      layout.owner, pass.Input(&Request::private_key), layout.message);
  const PerCall<Bytes> derived =
      steps.MakePublicKeys(layout.owner, layout.compressed, secrets);
  RefuseOtherPublicKeys(pass, set(), steps.arithmetic(), secrets, derived);
  pass.Output(&Response::public_key, derived);
}

void Sike::ValidatePublicKey(const Pass& pass) const {
  const SidhSteps steps = StepsOf(pass);
  pass.Output(&Response::j_invariant, steps.JInvariants(steps.AcceptKeys(
                                          Layout(set()).owner, "public_key",
                                          pass.Input(&Request::public_key))));
}

void Sike::Encapsulate(const Pass& pass) const {
  const SidhSteps steps = StepsOf(pass);
  const Layout layout(set());
  const AcceptedKeys owners_keys = steps.AcceptKeys(
      layout.owner, "public_key", pass.Input(&Request::public_key));
  const PerCall<SecretBytes> messages = pass.Map<SecretBytes>(
      [&](const PassCall&) -> absl::StatusOr<SecretBytes> {
        SecretBytes message(layout.message);
        ABSL_RETURN_IF_ERROR(DrawMessage(pass.resources().random, message));
        return message;
      });
  const PerCall<ScalarWords> ephemerals = pass.Map<ScalarWords>(
      [&](const PassCall& call, ByteView message) {
        return DeriveEphemeral(set(), message, call.request.public_key);
      },
      messages);
  const auto make_compressed_keys_and_agree = [&] {
    return std::pair{pass.Map<Bytes>(
                         [&](const PassCall&, const OwnCompressedKey& own) {
                           return WriteCiphertextKey(set(), own.compressed.key);
                         },
                         steps.GenerateCompressed(
                             layout.sender, Scale::kTrueUpToSign, ephemerals)),
                     steps.Agree(layout.sender, ephemerals, owners_keys)};
  };
  const auto [senders_keys, shared] =
      layout.compressed ? make_compressed_keys_and_agree()
                        : steps.MakePlainKeysAndAgree(ephemerals, owners_keys);
  pass.ForEach(
      [&](const PassCall& call, ByteView message, const Bytes& senders_key,
          ByteView j) -> absl::Status {
        ABSL_ASSIGN_OR_RETURN(const SecretBytes masked,
                              ApplyMask(set(), j, message));
        Bytes& ciphertext = call.response.ciphertext;
        ciphertext = senders_key;
        Append(ciphertext, masked);
        MarkPublic(ciphertext);  // It is sent.
        return WriteSharedSecret(set(), message, ciphertext, call.response);
      },
      messages, senders_keys, shared);
}

void Sike::Decapsulate(const Pass& pass) const {
  const SidhSteps steps = StepsOf(pass);
  WithSendersKeys(pass, set(), steps, [&](const auto& judged) {
    OpenCiphertexts(pass, set(), steps, judged);
  });
}

void Sike::ValidateCiphertext(const Pass& pass) const {
  WithSendersKeys(pass, set(), StepsOf(pass), [&](const auto& judged) {
    pass.ForEach(
        [](const PassCall&, const auto& sent) {
          if (sent && !sent->fault) return absl::OkStatus();
          return Refusal(sent ? *sent->fault : Reason::kNonCanonical,
                         "ciphertext holds no valid key of its sender, so no "
                         "private key opens it");
        },
        Pass::OrNone(judged));
  });
}

int Sike::EllOfOwner(Role /*role*/) const { return Layout(set()).owner; }

}  // namespace isokex::sidh
