#include "tests/core/support/emulated_ladders.h"

#include "core/standard/lanes/field.h"
#include "core/standard/lanes/ladder.h"
#include "tests/core/support/emulated_instructions.h"

namespace isokex::x25519 {

void RunLaddersOnEmulatedAvx512F(Block& block) {
  RunLadders<Field<EmulatedInstructions, 10>>(block);
}

void RunLaddersOnEmulatedIfma(Block& block) {
  RunLadders<Field<EmulatedInstructions, 5>>(block);
}

}  // namespace isokex::x25519
