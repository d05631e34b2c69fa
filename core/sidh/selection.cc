#include "core/sidh/selection.h"

#include "core/sidh/instances.h"

namespace isokex::sidh {

Selection SelectArithmetic(Backend backend, const ParameterSet& set) {
  const Instances& instances = set.instances;
  switch (backend) {
    case Backend::kAdx:
      return {&instances.adx()};
    case Backend::kAvx512F:
      return {&instances.adx(), &instances.avx512f(), 6};
    case Backend::kAvx512Ifma:
      return {&instances.packed(), &instances.avx512ifma(), 5};
    case Backend::kAuto:
    case Backend::kPortable:
      break;
  }
  return {&instances.portable()};
}

}  // namespace isokex::sidh
