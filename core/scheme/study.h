// This file says what a scheme of isogenies shows to those who study it.
//
// A curve is y^2 = x^3 + A x^2 + x. Numbers are little-endian. An element of Fp
// is as long as p, and one of Fp2 is its real and then its imaginary part.

#ifndef ISOKEX_CORE_SCHEME_STUDY_H_
#define ISOKEX_CORE_SCHEME_STUDY_H_

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/scheme/pass.h"
#include "core/suite.h"

namespace isokex {

struct CurveInfo {
  SecretBytes a;
  SecretBytes j_invariant;
};

// These are x(P), x(Q) and x(P - Q).
using PointTriple = std::array<SecretBytes, 3>;

// This role's secret isogeny has degree ell^exponent.
struct TorsionInfo {
  Role role;
  int ell;
  int exponent;
  PointTriple generators;
};

// A private key walks at most `bound` isogenies of these degrees in all.
struct DegreeBatch {
  std::vector<int> degrees;
  int bound;
};

// SIDH's family has the torsions, and CTIDH has the batches.
struct IsogenyParameters {
  Bytes prime;
  CurveInfo start;
  std::vector<TorsionInfo> torsions;
  std::vector<DegreeBatch> batches;
};

// A compressed key says that P = a0 U + b0 V and Q = a1 U + b1 V.
struct KeyCoordinates {
  PointTriple basis;
  std::array<Bytes, 4> scalars;  // These are a0, b0, a1 and b1.
};

struct KeyGeometry {
  CurveInfo curve;
  // CTIDH's keys have no points, and neither has an invalid compressed key.
  std::optional<PointTriple> points;
  std::optional<KeyCoordinates> coordinates;
};

struct WalkStep {
  // An isogeny of this degree arrived at the curve. It is 1 for the first one.
  int degree;
  CurveInfo curve;
  // This is the x of a point of the curve before, which generates that
  // isogeny's kernel. It is empty for the first curve.
  SecretBytes kernel_x;
  // CTIDH sets this if the kernel lay on the twist, as for a negative exponent.
  bool on_twist = false;
};

// core/engine/study.h checks the arguments, and says what the methods return.
class IsogenyStudy {
 public:
  virtual ~IsogenyStudy() = default;
  virtual IsogenyParameters Parameters(const Resources& resources) const = 0;
  virtual absl::StatusOr<KeyGeometry> Inspect(const Resources& resources,
                                              Role role, ByteView public_key,
                                              bool is_valid) const = 0;
  // The peer's key is valid, or else empty.
  virtual std::vector<WalkStep> TraceVartime(
      const Resources& resources, Role role, ByteView private_key,
      ByteView peer_public_key) const = 0;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEME_STUDY_H_
