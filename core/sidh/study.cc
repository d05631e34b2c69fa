// This file has the part of IsogenyScheme that answers IsogenyStudy.

#include <optional>

#include "absl/status/status_macros.h"
#include "core/base/words.h"
#include "core/sidh/isogeny_scheme.h"
#include "core/sidh/key_codec.h"
#include "core/sidh/secret_scalar.h"

namespace isokex::sidh {
namespace {

CurveInfo CurveInfoOf(const ParameterSet& set, const Arithmetic& arithmetic,
                      const Fp2Words& a) {
  return {WriteFp2(set, a),
          WriteFp2(set, arithmetic.JInvariant(Lanes<Fp2Words>(1, a))[0])};
}

PointTriple PointTripleOf(const ParameterSet& set, const TripleWords& x) {
  return {WriteFp2(set, x[0]), WriteFp2(set, x[1]), WriteFp2(set, x[2])};
}

// Completes a key with its curve or its hints, however invalid it is otherwise.
template <class Key, class Parsed>
absl::StatusOr<Key> Completed(const Arithmetic& arithmetic,
                              const Context& context,
                              const std::optional<Parsed>& key) {
  if (!key) {
    return Refusal(Reason::kNonCanonical,
                   "public_key is not canonical, so it names no curve");
  }
  const Judged<Key> judged = arithmetic.Check(
      context, Checks::kCheap, Lanes<Parsed>(1, *key), Lanes<Challenge>(1))[0];
  if (judged.fault == Reason::kDegenerateCurve)
    return Refusal(*judged.fault, "public_key describes no elliptic curve");
  return judged.key;
}

absl::StatusOr<PlainKey> PlainKeyIn(const Arithmetic& arithmetic,
                                    const Context& context, ByteView key) {
  return Completed<PlainKey>(arithmetic, context,
                             ReadPlainKey(context.set, key));
}

absl::StatusOr<CompressedKey> CompressedKeyIn(const Arithmetic& arithmetic,
                                              const Context& context,
                                              ByteView key) {
  return Completed<CompressedKey>(
      arithmetic, context, ReadCompressedKey(context.set, context.ell, key));
}

PlainKey Decompressed(const Arithmetic& arithmetic, const Context& context,
                      const CompressedKey& key) {
  return arithmetic.Decompress(context, Lanes<CompressedKey>(1, key))[0];
}

KeyCoordinates CoordinatesOf(const Arithmetic& arithmetic,
                             const Context& context, CompressedKey key) {
  KeyCoordinates coordinates;
  for (size_t i = 0; i < key.scalars.size(); ++i) {
    coordinates.scalars[i].resize(
        context.set.ScalarBytes(OtherEll(context.ell)));
    WordsToBytes(key.scalars[i], coordinates.scalars[i]);
  }
  // The identity matrix decompresses to the basis itself.
  key.scalars = {{{1}, {0}, {0}, {1}}};
  coordinates.basis =
      PointTripleOf(context.set, Decompressed(arithmetic, context, key).x);
  return coordinates;
}

}  // namespace

IsogenyParameters IsogenyScheme::Parameters(const Resources& resources) const {
  IsogenyParameters parameters = {
      .prime = Bytes(set_.FpBytes()),
      .start = CurveInfoOf(set_, ArithmeticFor(resources),
                           {{set_.edition.start_a}, {}})};
  WordsToBytes(set_.p, parameters.prime);
  for (const Role role : {Role::kAlice, Role::kBob}) {
    const int ell = EllOf(role);
    parameters.torsions.push_back(
        {role, ell, set_.Exponent(ell), PointTripleOf(set_, set_.Basis(ell))});
  }
  return parameters;
}

absl::StatusOr<KeyGeometry> IsogenyScheme::Inspect(const Resources& resources,
                                                   Role role,
                                                   ByteView public_key,
                                                   bool is_valid) const {
  const Arithmetic& arithmetic = ArithmeticFor(resources);
  const Context context = {set_, EllOfOwner(role), resources.workspace};
  const ByteView bytes = SidhPartOf(public_key);
  if (bytes.size() == PlainKeyBytes(set_)) {
    ABSL_ASSIGN_OR_RETURN(const PlainKey key,
                          PlainKeyIn(arithmetic, context, bytes));
    return KeyGeometry{CurveInfoOf(set_, arithmetic, key.a),
                       PointTripleOf(set_, key.x)};
  }
  ABSL_ASSIGN_OR_RETURN(const CompressedKey key,
                        CompressedKeyIn(arithmetic, context, bytes));
  KeyGeometry geometry = {CurveInfoOf(set_, arithmetic, key.a)};
  if (is_valid) {
    geometry.points =
        PointTripleOf(set_, Decompressed(arithmetic, context, key).x);
    geometry.coordinates = CoordinatesOf(arithmetic, context, key);
  }
  return geometry;
}

std::vector<WalkStep> IsogenyScheme::TraceVartime(
    const Resources& resources, Role role, ByteView private_key,
    ByteView peer_public_key) const {
  const Arithmetic& arithmetic = ArithmeticFor(resources);
  const int ell = EllOfOwner(role);
  std::optional<PlainKey> peer;
  if (!peer_public_key.empty()) {
    const Context peers = {set_, OtherEll(ell), resources.workspace};
    const ByteView bytes = SidhPartOf(peer_public_key);
    peer = bytes.size() == PlainKeyBytes(set_)
               ? *PlainKeyIn(arithmetic, peers, bytes)
               : Decompressed(arithmetic, peers,
                              *CompressedKeyIn(arithmetic, peers, bytes));
  }
  const ScalarWords secret =
      ReadSecret(private_key.subspan(ScalarOffset(), set_.Secrets(ell).bytes));
  std::vector<WalkStep> walk;
  for (const TracedStep& step : arithmetic.Trace(
           {set_, ell, resources.workspace}, secret, peer ? &*peer : nullptr)) {
    walk.push_back(
        {step.degree, CurveInfoOf(set_, arithmetic, step.a),
         walk.empty() ? SecretBytes() : WriteFp2(set_, step.kernel_x)});
  }
  return walk;
}

}  // namespace isokex::sidh
