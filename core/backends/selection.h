// A family of schemes compiles its arithmetic once for each prime and field.
// This file has the choice among those instances that a back end stands for.
// The generated fields.h makes it for each row of table.bzl.

#ifndef ISOKEX_CORE_BACKENDS_SELECTION_H_
#define ISOKEX_CORE_BACKENDS_SELECTION_H_

#include <cstddef>

namespace isokex {

template <class Arithmetic>
struct SelectionOf {
  // This computes requests one at a time.
  const Arithmetic* single = nullptr;
  // This computes several at once. It is null if the back end has one lane.
  const Arithmetic* wide = nullptr;
  // From this many requests on, `wide` finishes sooner.
  size_t break_even = 0;
};

// Instances::On<B>() must return the family's Instances::Interface on a field
// B.
template <class Instances, class Single, class Wide = void,
          size_t kBreakEven = 0>
SelectionOf<typename Instances::Interface> SelectInstances() {
  if constexpr (kBreakEven == 0) {
    return {&Instances::template On<Single>()};
  } else {
    return {&Instances::template On<Single>(), &Instances::template On<Wide>(),
            kBreakEven};
  }
}

}  // namespace isokex

#endif  // ISOKEX_CORE_BACKENDS_SELECTION_H_
