// SIDH together with Diffie-Hellman on the curve BigMont, over the same prime.
// Costello, Longa and Naehrig (2016), section 8. Only that half still protects
// anything, and only against classical computers.

#ifndef ISOKEX_CORE_SCHEMES_BIGMONT_H_
#define ISOKEX_CORE_SCHEMES_BIGMONT_H_

#include <cstddef>

#include "absl/status/status.h"
#include "core/schemes/scheme.h"
#include "core/schemes/sidh.h"
#include "core/suite.h"

namespace isokex {

class BigMont final : public Sidh {
 public:
  SuiteInfo Describe(const ParameterSet* set) const override;
  absl::Status CheckPrivateKey(const SuiteSpec& suite, Role role,
                               ByteView key) const override;

 private:
  size_t TailBytes() const override { return 94; }
  absl::Status DrawTail(RandomSource& random,
                        MutableByteView tail) const override;
  void LoadTail(ByteView private_tail, PassJob& job) const override;
  void AdmitPeerTails(const Pass& pass) const override;
  void AppendPublicTails(const Pass& pass) const override;
  void MixSecrets(const Pass& pass) const override;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_BIGMONT_H_
