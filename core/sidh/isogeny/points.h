// This file gives short names to the curve layer's types over Fp2, where all of
// SIDH happens.

#ifndef ISOKEX_CORE_SIDH_ISOGENY_POINTS_H_
#define ISOKEX_CORE_SIDH_ISOGENY_POINTS_H_

#include "core/curve/montgomery.h"  // IWYU pragma: export
#include "core/field/fp2.h"
#include "core/sidh/prime.h"

namespace isokex::sidh {

template <class B>
using Point = XPoint<Fp2<B>>;

template <class B>
using XTriple = AffineTriple<Fp2<B>>;

template <class B>
using Curve = ProjectiveCurve<Fp2<B>>;

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_ISOGENY_POINTS_H_
