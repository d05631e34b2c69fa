// This back end runs on generated x86-64 assembly, which needs BMI2 and ADX.

#ifndef ISOKEX_CORE_FIELD_ADX_ADX_H_
#define ISOKEX_CORE_FIELD_ADX_ADX_H_

#include "core/field/strip_backend.h"
#include "core/field/word_backend.h"

namespace isokex {

// The header that field_backends generates for a prime defines this for the
// prime's exact value. So a prime without assembly does not compile, nor does
// one whose value in C++ differs from that in its BUILD file.
template <auto kPrime>
struct AdxAssembly;

template <class P>
using Adx = WordBackend<P, AdxAssembly<P::kValue>>;

template <class P>
using StripAdx = StripBackend<P, AdxAssembly<P::kValue>>;

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_ADX_ADX_H_
