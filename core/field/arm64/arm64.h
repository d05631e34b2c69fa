// This back end runs on generated aarch64 assembly, which needs only Armv8.0.

#ifndef ISOKEX_CORE_FIELD_ARM64_ARM64_H_
#define ISOKEX_CORE_FIELD_ARM64_ARM64_H_

#include "core/field/strip_backend.h"
#include "core/field/word_backend.h"

namespace isokex {

// The header NAME_arm64.h, which field_backends generates for a prime, defines
// this for the prime's exact value.
template <auto kPrime>
struct Arm64Assembly;

template <class P>
using Arm64 = WordBackend<P, Arm64Assembly<P::kValue>>;

template <class P>
using StripArm64 = StripBackend<P, Arm64Assembly<P::kValue>>;

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_ARM64_ARM64_H_
