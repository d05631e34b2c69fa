// X-Wing (draft-connolly-cfrg-xwing-kem) is ML-KEM-768 together with X25519.

#ifndef ISOKEX_CORE_STANDARD_X_WING_H_
#define ISOKEX_CORE_STANDARD_X_WING_H_

#include "core/scheme/pass.h"
#include "core/scheme/scheme.h"
#include "core/suite.h"

namespace isokex {

class XWing final : public Scheme,
                    public KeyEncapsulation,
                    public CiphertextAudit,
                    public MessageEncryption {
 public:
  SuiteInfo Describe() const override;
  Steps MicrosOfSteps(const Request& request) const override;
  KnownAnswer known_answer() const override;
  LanePlan PlanLanes(Backend backend) const override;
  size_t StackBytes(const Resources& resources) const override;
  bool DerivingChecksKey() const override { return false; }

  void GenerateKeyPair(const Pass& pass) const override;
  void DerivePublicKey(const Pass& pass) const override;
  void ValidatePublicKey(const Pass& pass) const override;
  void Encapsulate(const Pass& pass) const override;
  void Decapsulate(const Pass& pass) const override;
  void ValidateCiphertext(const Pass& pass) const override;
  void Encrypt(const Pass& pass) const override;
  void Decrypt(const Pass& pass) const override;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_STANDARD_X_WING_H_
