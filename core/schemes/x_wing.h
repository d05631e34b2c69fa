// X-Wing (draft-connolly-cfrg-xwing-kem), over OpenSSL's ML-KEM-768 and X25519.

#ifndef ISOKEX_CORE_SCHEMES_X_WING_H_
#define ISOKEX_CORE_SCHEMES_X_WING_H_

#include "absl/status/status.h"
#include "core/schemes/scheme.h"
#include "core/suite.h"

namespace isokex {

class XWing final : public Scheme {
 public:
  SuiteInfo Describe(const ParameterSet* set) const override;
  absl::Status CheckPrivateKey(const SuiteSpec& suite, Role role,
                               ByteView key) const override;
  void Run(const Pass& pass) const override;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_X_WING_H_
