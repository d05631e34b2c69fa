// SIKE is the key encapsulation built on SIDH, plain or compressed. It has been
// broken since 2022.

#ifndef ISOKEX_CORE_SIDH_SIKE_H_
#define ISOKEX_CORE_SIDH_SIKE_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/scheme/scheme.h"
#include "core/sidh/isogeny_scheme.h"
#include "core/suite.h"

namespace isokex::sidh {

class Sike final : public IsogenyScheme,
                   public KeyEncapsulation,
                   public CiphertextAudit {
 public:
  using IsogenyScheme::IsogenyScheme;

  SuiteInfo Describe() const override;
  Steps MicrosOfSteps(const Request& request) const override;
  KnownAnswer known_answer() const override;
  absl::Status CheckPrivateKey(const SuiteInfo& suite, Role role,
                               ByteView key) const override;

  // Returns the key cut after its scalar.
  absl::StatusOr<SecretBytes> CanonicalPrivateKey(ByteView key) const override;

  void GenerateKeyPair(const Pass& pass) const override;
  void DerivePublicKey(const Pass& pass) const override;
  void ValidatePublicKey(const Pass& pass) const override;
  void Encapsulate(const Pass& pass) const override;
  void Decapsulate(const Pass& pass) const override;
  void ValidateCiphertext(const Pass& pass) const override;

 private:
  int EllOfOwner(Role role) const override;
  size_t ScalarOffset() const override { return set().message_bytes; }
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_SIKE_H_
