// This scheme is SIDH key exchange (Jao and De Feo, 2011). It has been broken
// since 2022.

#ifndef ISOKEX_CORE_SIDH_SIDH_H_
#define ISOKEX_CORE_SIDH_SIDH_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/scheme/scheme.h"
#include "core/sidh/isogeny_scheme.h"
#include "core/suite.h"

namespace isokex::sidh {

// Returns SIDH's sizes on a parameter set.
SuiteInfo DescribeSidh(const ParameterSet& set);

// Returns whether the request's own public key is to be returned compressed.
bool WantsCompressed(const ParameterSet& set, const Request& request);

class Sidh final : public IsogenyScheme,
                   public KeyAgreement,
                   public KeyCompression {
 public:
  using IsogenyScheme::IsogenyScheme;

  SuiteInfo Describe() const override { return DescribeSidh(set()); }
  Steps MicrosOfSteps(const Request& request) const override;
  uint32_t Variant(const Request& request) const override;
  absl::Status CheckPrivateKey(const SuiteInfo& suite, Role role,
                               ByteView key) const override;
  // A key's curve may have no basis to compress over.
  bool DerivingChecksKey() const override { return set().edition.compresses; }

  void GenerateKeyPair(const Pass& pass) const override;
  void DerivePublicKey(const Pass& pass) const override;
  void ValidatePublicKey(const Pass& pass) const override;
  void ComputeSharedSecret(const Pass& pass) const override;
  void AcceptExchange(const Pass& pass) const override;
  void CompressPublicKey(const Pass& pass) const override;
  void DecompressPublicKey(const Pass& pass) const override;

 private:
  Encodings EncodingsOf(const Request& request) const;
  void Recode(const Pass& pass, Encoding encoding) const;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_SIDH_H_
