// Public keys in both encodings, private keys and ciphertexts.

#include <algorithm>
#include <map>
#include <utility>

#include "core/engine/catalog.h"
#include "core/engine/study.h"
#include "core/kat/nist_drbg.h"
#include "core/primitives/hash.h"
#include "core/sidh/isogeny_scheme.h"
#include "core/sidh/primes/p434.h"
#include "core/sidh/primes/p610.h"
#include "core/suite.h"
#include "tests/fuzz/fuzzing.h"
#include "tests/fuzz/keys_on_curves.h"

namespace isokex {
namespace {

struct Sample {
  Response keys;
  Response other;  // The other role's keys, or an encapsulation.
};

const Sample& SampleOf(const SuiteInfo& info, Role role, Encoding encoding) {
  static auto* const samples =
      new std::map<std::tuple<Suite, Role, Encoding>, Sample>;
  const auto [found, is_new] =
      samples->try_emplace({info.suite, role, encoding});
  Sample& sample = found->second;
  if (is_new) {
    Engine& engine = TheEngine();
    NistDrbg random{Bytes(NistDrbg::kSeedBytes)};
    sample.keys = engine.Run(
        {Operation::kGenerateKeyPair, info.suite, role, encoding}, random);
    sample.other =
        engine.Run(info.kind == Kind::kKem
                       ? Request{.operation = Operation::kEncapsulate,
                                 .suite = info.suite,
                                 .public_key = sample.keys.public_key}
                       : Request{.suite = info.suite, .role = OtherRole(role)},
                   random);
  }
  return sample;
}

Bytes PeerKey(const SuiteInfo& info, Role role, ByteView honest,
              FuzzedDataProvider& input) {
  const sidh::ParameterSet& set =
      As<sidh::IsogenyScheme>(*FindScheme(info.suite))->set();
  if (set.prime_name == "p751" || input.ConsumeBool())
    return Edited(honest, input);
  const CurveInfo curve = InspectKey(info.suite, role, honest)->curve;
  const Bytes key =
      (set.prime_name == "p434"
           ? sidh::KeyOnCurve<sidh::P434>
           : sidh::KeyOnCurve<sidh::P610>)(set, role == Role::kAlice ? 2 : 3,
                                           curve.a, input);
  const Response verdict = Ask({.operation = Operation::kValidatePublicKey,
                                .suite = info.suite,
                                .role = role,
                                .public_key = key});
  Require(verdict.status.ok()
              ? std::ranges::equal(verdict.j_invariant, curve.j_invariant)
              : ReasonOf(verdict.status) != Reason::kNotSupersingular);
  return key;
}

void FuzzExchange(const SuiteInfo& info, FuzzedDataProvider& input) {
  const Role role = input.ConsumeBool() ? Role::kAlice : Role::kBob;
  const Role other = role == Role::kAlice ? Role::kBob : Role::kAlice;
  const Sample& sample =
      SampleOf(info, role,
               input.ConsumeBool() ? Encoding::kPlain : Encoding::kCompressed);
  const Bytes key = PeerKey(info, role, sample.keys.public_key, input);
  const Bytes private_key = Edited(sample.other.private_key, input);
  const auto agree = [&](ByteView peer) {
    return Ask({Operation::kComputeSharedSecret,
                info.suite,
                other,
                {},
                /*skip_validation=*/true,
                private_key,
                peer});
  };
  const auto on_key = [&](Operation operation, ByteView bytes) {
    return Ask({.operation = operation,
                .suite = info.suite,
                .role = role,
                .public_key = bytes});
  };
  const Response secret = agree(key);
  const Response compressed = on_key(Operation::kCompressPublicKey, key);
  if (!compressed.status.ok()) return;

  // Whatever passes validation must behave as a key in every form.
  const Response expanded =
      on_key(Operation::kDecompressPublicKey, compressed.public_key);
  Require(expanded.status.ok());
  Require(
      on_key(Operation::kCompressPublicKey, expanded.public_key).public_key ==
      compressed.public_key);
  Require(agree(expanded.public_key).shared_secret == secret.shared_secret);
}

void FuzzKem(const SuiteInfo& info, FuzzedDataProvider& input) {
  const auto& [keys, sent] = SampleOf(info, {}, {});
  if (input.ConsumeBool()) {
    const Bytes key = Edited(keys.public_key, input);
    Ask({.operation = Operation::kEncapsulate,
         .suite = info.suite,
         .skip_validation = input.ConsumeBool(),
         .public_key = key});
    return;
  }
  const Bytes ciphertext = Edited(sent.ciphertext, input);
  const Bytes key = Edited(keys.private_key, input);
  const bool implicitly = input.ConsumeBool();
  const Response opened = Ask({.operation = Operation::kDecapsulate,
                               .suite = info.suite,
                               .private_key = key,
                               .ciphertext = ciphertext,
                               .implicit_rejection = implicitly});
  if (!std::ranges::equal(key, keys.private_key)) return;
  Require(opened.status.ok() ==
          (implicitly || info.suite == Suite::kXWing
               ? ciphertext.size() == info.ciphertext_bytes
               : ciphertext == sent.ciphertext));
  if (!opened.status.ok()) return;
  Require((opened.shared_secret == sent.shared_secret) ==
          (ciphertext == sent.ciphertext));
  if (ciphertext == sent.ciphertext || info.suite == Suite::kXWing) return;
  SecretBytes fallback(info.shared_secret_bytes);
  Require(Shake256({ByteView(key).first(fallback.size()), ciphertext}, fallback)
              .ok());
  Require(opened.shared_secret == fallback);
}

// Without roles. A changed key of CTIDH is never valid, and an action ends on
// any curve and any key within the bounds.
void FuzzStaticKeys(const SuiteInfo& info, FuzzedDataProvider& input) {
  const Sample& sample = SampleOf(info, {}, {});
  const Bytes peer = Edited(sample.other.public_key, input);
  const Bytes own = Edited(sample.keys.private_key, input);
  const Response verdict = Ask({.operation = Operation::kValidatePublicKey,
                                .suite = info.suite,
                                .public_key = peer});
  if (info.suite == Suite::kCtidh511)
    Require(verdict.status.ok() == (peer == sample.other.public_key));
  // An action takes as long as hundreds of other inputs.
  if (info.suite != Suite::kX25519 &&
      input.ConsumeIntegral<uint8_t>() % 16 != 1)
    return;
  const Request request = {.operation = Operation::kComputeSharedSecret,
                           .suite = info.suite,
                           .skip_validation = input.ConsumeBool(),
                           .private_key = own,
                           .public_key = peer};
  const Response agreed = Ask(request);
  if (!agreed.status.ok()) return;
  Require(verdict.status.ok() || request.skip_validation);
  Require(std::ranges::any_of(agreed.shared_secret, std::identity()));
}

void Fuzz(FuzzedDataProvider input) {
  // The primes share their code, and the small one runs the most cases.
  const SuiteInfo& info = *FindSuite(input.PickValueInArray(
      {Suite::kSidhP434, Suite::kSidhP434Compressed, Suite::kSikeP434,
       Suite::kSikeP434Compressed, Suite::kSidhP610, Suite::kBigMontP751Of2016,
       Suite::kXWing, Suite::kX25519, Suite::kCtidh511,
       Suite::kCtidh512X25519}));
  if (info.kind == Kind::kNonInteractive) return FuzzStaticKeys(info, input);
  info.kind == Kind::kKem ? FuzzKem(info, input) : FuzzExchange(info, input);
}

}  // namespace
}  // namespace isokex

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  isokex::Fuzz({data, size});
  return 0;
}
