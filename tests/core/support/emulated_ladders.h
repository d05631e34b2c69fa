// These are X25519's ladders for AVX-512, on emulated instructions.

#ifndef ISOKEX_TESTS_CORE_SUPPORT_EMULATED_LADDERS_H_
#define ISOKEX_TESTS_CORE_SUPPORT_EMULATED_LADDERS_H_

#include "core/standard/lanes/block.h"

namespace isokex::x25519 {

void RunLaddersOnEmulatedAvx512F(Block& block);
void RunLaddersOnEmulatedIfma(Block& block);

inline constexpr void (*kEmulatedLadders[])(Block&) = {
    RunLaddersOnEmulatedAvx512F, RunLaddersOnEmulatedIfma};

}  // namespace isokex::x25519

#endif  // ISOKEX_TESTS_CORE_SUPPORT_EMULATED_LADDERS_H_
