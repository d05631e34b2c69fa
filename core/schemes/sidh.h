// SIDH key exchange (Jao and De Feo, 2011). Broken since 2022.

#ifndef ISOKEX_CORE_SCHEMES_SIDH_H_
#define ISOKEX_CORE_SCHEMES_SIDH_H_

#include <cstddef>

#include "absl/status/status.h"
#include "core/schemes/scheme.h"
#include "core/suite.h"

namespace isokex {

// The hooks, which do nothing here, let a hybrid add a second half: its keys
// follow the SIDH keys, and it is mixed into the shared secret.
class Sidh : public Scheme {
 public:
  SuiteInfo Describe(const ParameterSet* set) const override;
  absl::Status CheckPrivateKey(const SuiteSpec& suite, Role role,
                               ByteView key) const override;
  void Run(const Pass& pass) const override;

 protected:
  // The length of each of the second half's keys.
  virtual size_t TailBytes() const { return 0; }
  virtual absl::Status DrawTail(RandomSource& /*random*/,
                                MutableByteView /*tail*/) const {
    return absl::OkStatus();
  }
  virtual void LoadTail(ByteView /*private_tail*/, PassJob& /*job*/) const {}
  virtual void AdmitPeerTails(const Pass& /*pass*/) const {}
  virtual void AppendPublicTails(const Pass& /*pass*/) const {}
  virtual void MixSecrets(const Pass& /*pass*/) const {}

 private:
  void LoadSecrets(const Pass& pass, int ell) const;
  void ReturnOwnKeys(const Pass& pass, int ell) const;
  void ReturnSharedSecrets(const Pass& pass, int ell) const;
  void Admit(const Pass& pass, int owner) const;
  void Recode(const Pass& pass, int owner, bool compress) const;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_SIDH_H_
