// SIKE, the key encapsulation built on SIDH, plain and compressed. Broken since
// 2022.

#ifndef ISOKEX_CORE_SCHEMES_SIKE_H_
#define ISOKEX_CORE_SCHEMES_SIKE_H_

#include "absl/status/status.h"
#include "core/schemes/scheme.h"
#include "core/suite.h"

namespace isokex {

class Sike final : public Scheme {
 public:
  SuiteInfo Describe(const ParameterSet* set) const override;
  absl::Status CheckPrivateKey(const SuiteSpec& suite, Role role,
                               ByteView key) const override;
  void Run(const Pass& pass) const override;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_SIKE_H_
