// This file lists the algorithms that each edition of SIDH is put together
// from. ArithmeticOn takes one of these lists as its first parameter, and is
// otherwise the same for all.

#ifndef ISOKEX_CORE_SIDH_LANES_PARTS_H_
#define ISOKEX_CORE_SIDH_LANES_PARTS_H_

#include <type_traits>

#include "core/sidh/isogeny/comb.h"
#include "core/sidh/isogeny/fixed_base.h"
#include "core/sidh/lanes/hint_sources.h"
#include "core/sidh/lanes/own_key_compression.h"
#include "core/sidh/lanes/torsion.h"

namespace isokex::sidh {

// These parts serve SIKE's parameter sets, plain and compressed.
struct SikeParts {
  template <class B, int kEll>
  using FixedBase = FixedBaseComb<B, kEll>;
  template <class B, int kEll>
  using Torsion = TorsionBasis<B, kEll>;
  using HintSource = HintsInKey;
  using OwnKeyCompression = CompressThroughDual;
};

// These serve the parameter set of Costello, Longa and Naehrig (2016).
struct PartsOf2016 {
  template <class B, int kEll>
  using FixedBase = FixedBaseOverFp<B>;
  template <class B, int kEll>
  using Torsion =
      std::conditional_t<kEll == 2, PointsAboveOrigin<B>, TorsionBasis<B, 3>>;
  using HintSource = HintsBySearch;
  using OwnKeyCompression = CompressPlainKey;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_PARTS_H_
