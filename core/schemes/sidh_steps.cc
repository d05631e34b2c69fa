#include "core/schemes/sidh_steps.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/base/secret.h"
#include "core/base/status_macros.h"
#include "core/base/words.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/key_codec.h"
#include "core/schemes/operations.h"
#include "core/schemes/scheme.h"
#include "core/suite.h"

namespace isokex {
namespace {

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
    default:
      return "has its points in the wrong orientation; P and Q may be "
             "exchanged";
  }
}

ByteView SidhPart(const PassJob& job, size_t tail) {
  return job.request->public_key.first(job.request->public_key.size() - tail);
}

void ReadInto(Lane& lane, const ParameterSet& set, int owner, ByteView bytes) {
  lane.fault = ReadKey(set, owner, bytes, lane.key) ? Reason::kUnspecified
                                                    : Reason::kNonCanonical;
}

// Mixing up the roles is the commonest mistake, so a refusal looks for it. Uses
// the own lanes, and leaves them without a fault where the key is the other's.
void TryOtherRole(const Pass& pass, int owner, size_t tail) {
  const int other = OtherEll(owner);
  pass.ForEach([&](PassJob& job) {
    const ByteView bytes = SidhPart(job, tail);
    const bool possible =
        job.peer.key.compressed
            ? job.peer.fault != Reason::kUnspecified &&
                  bytes.size() == KeyBytes(pass.set(), other, true)
            : job.peer.fault == Reason::kWrongPointOrder;
    job.own.fault = Reason::kWrongLength;
    if (possible && pass.suite.info.kind == Kind::kKeyExchange)
      ReadInto(job.own, pass.set(), other, bytes);
    return absl::OkStatus();
  });
  CheckKeys(pass, &PassJob::own, other, Checks::kFull);
}

}  // namespace

void MakeOwnKeys(const Pass& pass, int ell, bool compressed, Scale scale,
                 const std::function<bool(const PassJob&)>& wanted) {
  const Context context = pass.For(ell);
  const auto make = [&](Lanes lanes) {
    if (compressed && !pass.set().Is2016())
      return pass.arithmetic->GenerateCompressed(context, scale, lanes);
    pass.arithmetic->Generate(context, lanes);
    // It is the public key.
    for (Lane* lane : lanes) lane->key.x = Declassify(lane->key.x);
    if (!compressed) return;
    // The check only finds the curve: one's own key is compressed even if
    // validation would refuse it.
    pass.arithmetic->Check(context, Checks::kCheap, lanes);
    for (Lane* lane : lanes) lane->fault = Reason::kUnspecified;
    pass.arithmetic->Compress(context, lanes);
  };
  pass.InLanes(&PassJob::own, make, wanted);
  pass.ForEach([](const PassJob& job) {
    if (job.own.fault == Reason::kUnspecified) return absl::OkStatus();
    return Refusal(job.own.fault,
                   "this private key's curve has no basis to compress over; "
                   "ask for the plain encoding");
  });
}

void CheckKeys(const Pass& pass, Lane PassJob::* lane, int owner,
               Checks checks) {
  pass.ForEach([&](PassJob& job) {
    Lane& checked = job.*lane;
    if (checks == Checks::kCheap || checked.fault != Reason::kUnspecified)
      return absl::OkStatus();
    // Fresh, since a fixed point could be aimed at.
    Fp2Words& challenge = checked.challenge;
    ISOKEX_TRY(SystemRandom().Fill(
        {reinterpret_cast<uint8_t*>(&challenge), sizeof challenge}));
    challenge = {LowBits(challenge.re, pass.set().FpBits() - 1),
                 LowBits(challenge.im, pass.set().FpBits() - 1)};
    return absl::OkStatus();
  });
  pass.InLanes(lane, [&](Lanes lanes) {
    pass.arithmetic->Check(pass.For(owner), checks, lanes);
  });
}

void AdmitPeerKeys(const Pass& pass, int owner, size_t tail) {
  pass.ForEach([&](PassJob& job) {
    ReadInto(job.peer, pass.set(), owner, SidhPart(job, tail));
    return absl::OkStatus();
  });
  CheckKeys(pass, &PassJob::peer, owner,
            SkipsValidation(pass.shape()) ? Checks::kCheap : Checks::kFull);
  TryOtherRole(pass, owner, tail);
  pass.ForEach([&](PassJob& job) {
    const bool other_role = job.own.fault == Reason::kUnspecified;
    job.own = {};
    if (job.peer.fault == Reason::kUnspecified) return absl::OkStatus();
    std::string message =
        absl::StrCat(PublicKeyField(job.request->operation), " ",
                     Explain(pass.set(), owner, job.peer.fault));
    if (other_role) {
      absl::StrAppend(
          &message, ". It is a valid key of the other role: ",
          owner == 2 ? "Bob's, where Alice's" : "Alice's, where Bob's",
          " was expected");
    }
    return Refusal(job.peer.fault, message);
  });
}

void AgreeWithPeers(const Pass& pass, int ell) {
  for (PassJob& job : pass.jobs) job.peer.secret = job.own.secret;
  pass.InLanes(&PassJob::peer, [&](Lanes lanes) {
    pass.arithmetic->Agree(pass.For(ell), lanes);
  });
}

void ReportJInvariants(const Pass& pass) {
  pass.InLanes(&PassJob::peer,
               [&](Lanes lanes) { pass.arithmetic->JInvariant(lanes); });
  pass.ForEach([&](PassJob& job) {
    job.response->j_invariant.resize(2 * pass.set().FpBytes());
    WriteFp2(pass.set(), job.peer.value, job.response->j_invariant);
    return absl::OkStatus();
  });
}

SecretBytes SecretFp2(const ParameterSet& set, const Fp2Words& value) {
  SecretBytes bytes(2 * set.FpBytes());
  WriteFp2(set, value, bytes);
  return bytes;
}

}  // namespace isokex
