// An Implementation is the code behind an operation, as a row of the table of
// operations names it.

#ifndef ISOKEX_CORE_ENGINE_IMPLEMENTATION_H_
#define ISOKEX_CORE_ENGINE_IMPLEMENTATION_H_

#include "core/scheme/pass.h"
#include "core/scheme/scheme.h"

namespace isokex {

struct Implementation {
  // A request for any other scheme gets UNSUPPORTED_OPERATION.
  bool (*offered_by)(const Scheme& scheme);
  // Answers every call of the pass. The scheme is one that offers it.
  void (*run)(const Scheme& scheme, const Pass& pass);
  // Where this is false, the operation takes none of its row's steps.
  bool (*computes)(const Scheme& scheme) = [](const Scheme&) { return true; };
};

// This implements an operation that is a method of one of the interfaces in
// scheme.h.
template <class Interface, void (Interface::*kMethod)(const Pass&) const>
inline constexpr Implementation kByMethod = {
    [](const Scheme& scheme) { return As<Interface>(scheme) != nullptr; },
    [](const Scheme& scheme, const Pass& pass) {
      (As<Interface>(scheme)->*kMethod)(pass);
    }};

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_IMPLEMENTATION_H_
