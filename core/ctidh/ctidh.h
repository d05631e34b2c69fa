// CTIDH is a key exchange without roles, whose static keys are safe to reuse
// once validated. Its bytes are those of highctidh.

#ifndef ISOKEX_CORE_CTIDH_CTIDH_H_
#define ISOKEX_CORE_CTIDH_CTIDH_H_

#include <cstddef>
#include <vector>

#include "core/ctidh/arithmetic.h"
#include "core/ctidh/parameter_set.h"
#include "core/ctidh/selection.h"  // IWYU pragma: keep
#include "core/scheme/scheme.h"
#include "core/scheme/study.h"

namespace isokex::ctidh {

class Ctidh final : public Scheme, public KeyAgreement, public IsogenyStudy {
 public:
  explicit Ctidh(const ParameterSet& set) : set_(set) {}

  const ParameterSet& set() const { return set_; }

  SuiteInfo Describe() const override;
  Steps MicrosOfSteps(const Request& request) const override;
  KnownAnswer known_answer() const override;
  absl::Status CheckPrivateKey(const SuiteInfo& suite, Role role,
                               ByteView key) const override;
  bool DerivingChecksKey() const override { return false; }
  bool IsPaced() const override { return true; }
  LanePlan PlanLanes(Backend backend) const override;
  size_t StackBytes(const Resources& resources) const override;

  void GenerateKeyPair(const Pass& pass) const override;
  void DerivePublicKey(const Pass& pass) const override;
  void ValidatePublicKey(const Pass& pass) const override;
  void ComputeSharedSecret(const Pass& pass) const override;
  void AcceptExchange(const Pass& pass) const override;

  IsogenyParameters Parameters(const Resources& resources) const override;
  absl::StatusOr<KeyGeometry> Inspect(const Resources& resources, Role role,
                                      ByteView public_key,
                                      bool is_valid) const override;
  // Lists the steps by rising degree.
  std::vector<WalkStep> TraceVartime(const Resources& resources, Role role,
                                     ByteView private_key,
                                     ByteView peer_public_key) const override;

 private:
  const Arithmetic& ArithmeticFor(const Resources& resources) const;

  const ParameterSet& set_;
};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_CTIDH_H_
