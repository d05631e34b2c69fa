// This scheme offers X25519 (RFC 7748) as a key exchange without roles, and as
// HPKE's DHKEM.

#ifndef ISOKEX_CORE_STANDARD_X25519_EXCHANGE_H_
#define ISOKEX_CORE_STANDARD_X25519_EXCHANGE_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "core/scheme/pass.h"
#include "core/scheme/scheme.h"
#include "core/suite.h"

namespace isokex {

// A peer's key of small order is refused even with skip_validation, since the
// secret would be zero.
class X25519Exchange final : public Scheme,
                             public KeyAgreement,
                             public MessageEncryption {
 public:
  SuiteInfo Describe() const override;
  Steps MicrosOfSteps(const Request& request) const override;
  KnownAnswer known_answer() const override;
  LanePlan PlanLanes(Backend backend) const override;
  size_t StackBytes(const Resources& resources) const override;
  bool DerivingChecksKey() const override { return false; }
  // Returns the key with RFC 7748's bits set and cleared.
  absl::StatusOr<SecretBytes> CanonicalPrivateKey(ByteView key) const override;

  void GenerateKeyPair(const Pass& pass) const override;
  void DerivePublicKey(const Pass& pass) const override;
  void ValidatePublicKey(const Pass& pass) const override;
  void ComputeSharedSecret(const Pass& pass) const override;
  void AcceptExchange(const Pass& pass) const override;
  void Encrypt(const Pass& pass) const override;
  void Decrypt(const Pass& pass) const override;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_STANDARD_X25519_EXCHANGE_H_
