// This file has what SIDH, SIKE and BigMont have in common as schemes: a
// parameter set, and from it their lanes, their costs, their self-test and
// their view of a walk.

#ifndef ISOKEX_CORE_SIDH_ISOGENY_SCHEME_H_
#define ISOKEX_CORE_SIDH_ISOGENY_SCHEME_H_

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/scheme/scheme.h"
#include "core/scheme/study.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/parameter_set.h"
#include "core/sidh/selection.h"
#include "core/sidh/steps.h"

namespace isokex::sidh {

inline constexpr std::string_view kBrokenNote =
    "Broken: the private key can be computed from the public key on a laptop "
    "(Castryck and Decru, 2022).";

// Alice's secret isogeny has degree 2^e2, and Bob's 3^e3.
constexpr int EllOf(Role role) { return role == Role::kAlice ? 2 : 3; }

class IsogenyScheme : public Scheme, public IsogenyStudy {
 public:
  explicit IsogenyScheme(const ParameterSet& set,
                         Selector select = SelectArithmetic)
      : set_(set), select_(std::move(select)) {}

  const ParameterSet& set() const { return set_; }

  KnownAnswer known_answer() const override;
  LanePlan PlanLanes(Backend backend) const final;
  size_t StackBytes(const Resources& resources) const final;

  IsogenyParameters Parameters(const Resources& resources) const final;
  absl::StatusOr<KeyGeometry> Inspect(const Resources& resources, Role role,
                                      ByteView public_key,
                                      bool is_valid) const final;
  std::vector<WalkStep> TraceVartime(const Resources& resources, Role role,
                                     ByteView private_key,
                                     ByteView peer_public_key) const final;

 protected:
  // These are the encodings of the public keys or ciphertexts that a request
  // involves.
  struct Encodings {
    uint32_t Number() const { return 2 * reads_compressed + writes_compressed; }

    bool reads_compressed;
    bool writes_compressed;
  };

  SidhSteps StepsOf(const Pass& pass) const;
  Steps MicrosFor(Encodings encodings) const;

 private:
  // These three tell IsogenyStudy where SIDH lies in the scheme's keys.
  virtual int EllOfOwner(Role role) const { return EllOf(role); }
  virtual size_t ScalarOffset() const { return 0; }
  virtual ByteView SidhPartOf(ByteView public_key) const { return public_key; }

  const Arithmetic& ArithmeticFor(const Resources& resources) const;

  const ParameterSet& set_;
  const Selector select_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_ISOGENY_SCHEME_H_
