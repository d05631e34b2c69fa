#include "core/ctidh/ctidh.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "core/base/secret.h"
#include "core/ctidh/context.h"
#include "core/ctidh/private_key.h"

namespace isokex::ctidh {
namespace {

template <class Vector>
Vector BytesOf(const ParameterSet& set, const Number& number) {
  Vector bytes(set.KeyBytes());
  WordsToBytes(number, bytes);
  return bytes;
}

CurveInfo CurveInfoOf(const ParameterSet& set, const CurveNumbers& numbers) {
  return {BytesOf<SecretBytes>(set, numbers.a),
          BytesOf<SecretBytes>(set, numbers.j_invariant)};
}

// `field` is the key's name in the RPC.
absl::StatusOr<Number> ReadCurve(const ParameterSet& set,
                                 std::string_view field, ByteView key) {
  const auto curve = WordsFromBytes<Number().size()>(key);
  if (LessBit(curve, set.p)) return curve;
  return Refusal(
      Reason::kNonCanonical,
      absl::StrCat(field, " is not canonical: its number is not below p"));
}

absl::Status RefuseCurve(std::string_view field, Reason fault) {
  return Refusal(
      fault, absl::StrCat(field, fault == Reason::kDegenerateCurve
                                     ? " is the starting curve, or no elliptic "
                                       "curve: its A is 0, 2 or -2"
                                     : " is a curve that is not supersingular; "
                                       "it may have been damaged"));
}

// The steps that the operations are made of. Each runs over a whole pass, and
// fails the calls that it must refuse.
class CtidhSteps {
 public:
  CtidhSteps(const Pass& pass, const ParameterSet& set,
             const Arithmetic& arithmetic)
      : pass_(pass),
        set_(set),
        arithmetic_(arithmetic),
        // A point that others could predict could be aimed at.
        context_{pass.resources().workspace, SystemRandom(),
                 pass.resources().pacer} {}

  PerCall<SecretBytes> DrawPrivateKeys() const {
    return pass_.Map<SecretBytes>([&](const PassCall&) {
      return DrawPrivateKey(set_, pass_.resources().random);
    });
  }

  PerCall<Number> AcceptPublicKeys(std::string_view field) {
    const PerCall<Number> curves = pass_.Map<Number>([&](const PassCall& call) {
      return ReadCurve(set_, field, call.request.public_key);
    });
    const auto faults = pass_.InLanes(
        [&](const Lanes<Number>& lanes) {
          return arithmetic_.Check(
              context_, !pass_.first_request().skip_validation, lanes);
        },
        curves);
    pass_.ForEach(
        [&](const PassCall&, std::optional<Reason> fault) {
          return fault && context_.status().ok() ? RefuseCurve(field, *fault)
                                                 : context_.status();
        },
        faults);
    return curves;
  }

  void WritePublicKeys(const PerCall<ByteView>& private_keys) {
    const auto start =
        pass_.Map<Number>([](const PassCall&) { return Number{}; });
    pass_.ForEach(
        [&](const PassCall& call, const Number& curve) {
          // It is the public key.
          call.response.public_key = BytesOf<Bytes>(set_, Declassify(curve));
        },
        Act(private_keys, start));
  }

  void WriteSecrets(const PerCall<ByteView>& private_keys,
                    const PerCall<Number>& peers) {
    pass_.ForEach(
        [&](const PassCall& call, const Number& curve) {
          // Whoever sends the twist of our public key knows that this is so.
          if (Declassify(IsZeroBit(curve)) == 1) {
            return Refusal(Reason::kDegenerateCurve,
                           "peer_public_key is the twist of our own public "
                           "key, so the secret would be zero");
          }
          call.response.shared_secret = BytesOf<SecretBytes>(set_, curve);
          return absl::OkStatus();
        },
        Act(private_keys, peers));
  }

 private:
  PerCall<Number> Act(const PerCall<ByteView>& private_keys,
                      const PerCall<Number>& curves) {
    const auto reached = pass_.InLanes(
        [&](const auto&... lanes) {
          return arithmetic_.Act(context_, set_.batches, lanes...);
        },
        pass_.Map<Exponents>(
            [](const PassCall&, ByteView key) { return ReadExponents(key); },
            private_keys),
        curves);
    return pass_.Map<Number>(
        [&](const PassCall&,
            const std::optional<Number>& curve) -> absl::StatusOr<Number> {
          if (!context_.status().ok()) return context_.status();
          if (!curve)
            return RefuseCurve("peer_public_key", Reason::kNotSupersingular);
          return *curve;
        },
        reached);
  }

  const Pass& pass_;
  const ParameterSet& set_;
  const Arithmetic& arithmetic_;
  Context context_;
};

}  // namespace

const Arithmetic& Ctidh::ArithmeticFor(const Resources& resources) const {
  const Selection selection = set_.select(resources.backend);
  return resources.in_lanes ? *selection.wide : *selection.single;
}

SuiteInfo Ctidh::Describe() const {
  return {.kind = Kind::kNonInteractive,
          .security = Security::kClassicalOnly,
          .key_sizes = {{.private_key = set_.degrees.size(),
                         .public_key = set_.KeyBytes()}},
          .shared_secret_bytes = set_.KeyBytes(),
          .security_note = set_.security_note};
}

Steps Ctidh::MicrosOfSteps(const Request& /*request*/) const {
  // A validation is one ladder, whose share grows with the prime.
  const auto validate =
      static_cast<uint32_t>(set_.action_micros * set_.KeyBytes() / 4096);
  return {.generate = set_.action_micros,
          .validate = validate,
          .agree = set_.action_micros};
}

// A whole action would take a server too long to start.
KnownAnswer Ctidh::known_answer() const {
  return {set_.prime_name, [this](const Resources& resources) {
            return std::ranges::all_of(
                ArithmeticFor(resources).Exercise(resources.workspace),
                [&](const Number& result) {
                  return result[0] == set_.known_answer;
                });
          }};
}

absl::Status Ctidh::CheckPrivateKey(const SuiteInfo& suite, Role role,
                                    ByteView key) const {
  if (key.size() != set_.degrees.size())
    return WrongPrivateKeyLength(suite, role, key.size());
  return CheckExponents(set_, key);
}

LanePlan Ctidh::PlanLanes(Backend backend) const {
  const Selection selection = set_.select(backend);
  if (selection.wide == nullptr) return {};
  return {selection.wide->lanes(), selection.break_even};
}

size_t Ctidh::StackBytes(const Resources& resources) const {
  return ArithmeticFor(resources).stack_bytes();
}

void Ctidh::GenerateKeyPair(const Pass& pass) const {
  CtidhSteps steps(pass, set_, ArithmeticFor(pass.resources()));
  const PerCall<SecretBytes> private_keys = steps.DrawPrivateKeys();
  pass.Output(&Response::private_key, private_keys);
  steps.WritePublicKeys(pass.ViewsOf(private_keys));
}

void Ctidh::DerivePublicKey(const Pass& pass) const {
  CtidhSteps(pass, set_, ArithmeticFor(pass.resources()))
      .WritePublicKeys(pass.Input(&Request::private_key));
}

void Ctidh::ValidatePublicKey(const Pass& pass) const {
  CtidhSteps(pass, set_, ArithmeticFor(pass.resources()))
      .AcceptPublicKeys("public_key");
}

void Ctidh::ComputeSharedSecret(const Pass& pass) const {
  CtidhSteps steps(pass, set_, ArithmeticFor(pass.resources()));
  const PerCall<Number> peers = steps.AcceptPublicKeys("peer_public_key");
  steps.WriteSecrets(pass.Input(&Request::private_key), peers);
}

void Ctidh::AcceptExchange(const Pass& pass) const {
  CtidhSteps steps(pass, set_, ArithmeticFor(pass.resources()));
  const PerCall<Number> peers = steps.AcceptPublicKeys("peer_public_key");
  const PerCall<SecretBytes> private_keys = steps.DrawPrivateKeys();
  steps.WriteSecrets(pass.ViewsOf(private_keys), peers);
  steps.WritePublicKeys(pass.ViewsOf(private_keys));
}

IsogenyParameters Ctidh::Parameters(const Resources& resources) const {
  IsogenyParameters parameters = {
      .prime = BytesOf<Bytes>(set_, set_.p),
      .start = CurveInfoOf(set_, ArithmeticFor(resources).Describe({}))};
  auto first = set_.degrees.begin();
  for (const Batch& batch : set_.batches) {
    parameters.batches.push_back({{first, first + batch.size}, batch.bound});
    first += batch.size;
  }
  return parameters;
}

absl::StatusOr<KeyGeometry> Ctidh::Inspect(const Resources& resources,
                                           Role /*role*/, ByteView public_key,
                                           bool /*is_valid*/) const {
  ABSL_ASSIGN_OR_RETURN(const Number curve,
                        ReadCurve(set_, "public_key", public_key));
  const CurveNumbers numbers = ArithmeticFor(resources).Describe(curve);
  Number minus_two = set_.p;
  SubWords(minus_two, minus_two, {2});
  if (numbers.a == Number{2} || numbers.a == minus_two)
    return RefuseCurve("public_key", Reason::kDegenerateCurve);
  return KeyGeometry{CurveInfoOf(set_, numbers)};
}

std::vector<WalkStep> Ctidh::TraceVartime(const Resources& resources,
                                          Role /*role*/, ByteView private_key,
                                          ByteView peer_public_key) const {
  const Arithmetic& arithmetic = ArithmeticFor(resources);
  // No bytes read as the starting curve.
  Number curve = WordsFromBytes<Number().size()>(peer_public_key);
  std::vector<WalkStep> walk = {
      {1, CurveInfoOf(set_, arithmetic.Describe(curve))}};
  for (size_t i = 0; i < private_key.size(); ++i) {
    const auto exponent = static_cast<int8_t>(private_key[i]);
    for (int taken = 0; taken < std::abs(exponent); ++taken) {
      const SingleStep step =
          arithmetic.StepVartime(resources.workspace, i, exponent < 0, curve);
      resources.workspace.Release();
      curve = step.curve;
      walk.push_back({set_.degrees[i],
                      CurveInfoOf(set_, arithmetic.Describe(curve)),
                      BytesOf<SecretBytes>(set_, step.kernel_x), exponent < 0});
    }
  }
  return walk;
}

}  // namespace isokex::ctidh
