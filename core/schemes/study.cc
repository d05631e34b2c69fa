#include "core/schemes/study.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/words.h"
#include "core/base/workspace.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/key_codec.h"
#include "core/schemes/scheme.h"
#include "core/schemes/secret_scalar.h"
#include "core/schemes/sidh_steps.h"
#include "core/suite.h"

namespace isokex {
namespace {

Fp2Words JOf(const Fp2Words& a, const Arithmetic& arithmetic) {
  Lane lane = {.key = {.a = a}};
  Lane* const lanes[] = {&lane};
  arithmetic.JInvariant(lanes);
  return lane.value;
}

}  // namespace

std::vector<WalkStep> TraceWalk(const SuiteSpec& suite, Role role,
                                ByteView private_key,
                                const Arithmetic& arithmetic,
                                Workspace& workspace) {
  const ParameterSet& set = *suite.set;
  const int ell = OwnerEll(suite, role);
  const size_t offset = suite.info.kind == Kind::kKem ? set.message_bytes : 0;
  const auto steps =
      workspace.Take<TracedStep>(1 + (ell == 2 ? (set.e2 + 1) / 2 : set.e3));
  steps[0] = {1, {{set.start_a}, {}}};
  arithmetic.Trace(
      {set, ell, workspace},
      ReadSecret<6>(private_key.subspan(offset, set.SecretBytes(ell))),
      steps.subspan(1));
  std::vector<WalkStep> walk;
  for (const TracedStep& step : steps) {
    walk.push_back({step.degree, SecretFp2(set, step.a),
                    SecretFp2(set, JOf(step.a, arithmetic))});
  }
  return walk;
}

absl::StatusOr<CurveInfo> CurveOfKey(const SuiteSpec& suite, Role role,
                                     ByteView public_key,
                                     const Arithmetic& arithmetic,
                                     Workspace& workspace) {
  const ParameterSet& set = *suite.set;
  const int owner = OwnerEll(suite, role);
  const size_t plain = KeyBytes(set, owner, false);
  // A hybrid's key has a second half.
  const size_t size =
      public_key.size() >= plain ? plain : KeyBytes(set, owner, true);
  Lane lane;
  Lane* const lanes[] = {&lane};
  if (!ReadKey(set, owner, public_key.first(size), lane.key)) {
    return Refusal(Reason::kNonCanonical,
                   "public_key is not canonical, so it names no curve");
  }
  arithmetic.Check({set, owner, workspace}, Checks::kCheap, lanes);
  if (lane.fault == Reason::kDegenerateCurve)
    return Refusal(lane.fault, "public_key describes no elliptic curve");
  CurveInfo curve = {Bytes(2 * set.FpBytes()), Bytes(2 * set.FpBytes())};
  WriteFp2(set, lane.key.a, curve.a);
  WriteFp2(set, JOf(lane.key.a, arithmetic), curve.j_invariant);
  return curve;
}

}  // namespace isokex
