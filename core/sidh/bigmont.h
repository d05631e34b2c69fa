// This scheme is a hybrid of SIDH and Diffie-Hellman on the curve BigMont, over
// one prime. See Costello, Longa and Naehrig (2016), section 8. Only the second
// half still protects anything, and only against classical computers.
//
// Each key is its SIDH half, and then its BigMont half. The secret is a hash of
// both halves' secrets.

#ifndef ISOKEX_CORE_SIDH_BIGMONT_H_
#define ISOKEX_CORE_SIDH_BIGMONT_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/scheme/scheme.h"
#include "core/sidh/isogeny_scheme.h"
#include "core/suite.h"

namespace isokex::sidh {

// Its parameter set must be one of p751.
class BigMont final : public IsogenyScheme,
                      public KeyAgreement,
                      public KeyCompression {
 public:
  using IsogenyScheme::IsogenyScheme;

  SuiteInfo Describe() const override;
  Steps MicrosOfSteps(const Request& request) const override;
  uint32_t Variant(const Request& request) const override;
  absl::Status CheckPrivateKey(const SuiteInfo& suite, Role role,
                               ByteView key) const override;
  bool DerivingChecksKey() const override { return false; }

  void GenerateKeyPair(const Pass& pass) const override;
  void DerivePublicKey(const Pass& pass) const override;
  void ValidatePublicKey(const Pass& pass) const override;
  void ComputeSharedSecret(const Pass& pass) const override;
  void AcceptExchange(const Pass& pass) const override;
  void CompressPublicKey(const Pass& pass) const override;
  void DecompressPublicKey(const Pass& pass) const override;

 private:
  ByteView SidhPartOf(ByteView public_key) const override;
  Encodings EncodingsOf(const Request& request) const;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_BIGMONT_H_
