// This is the border between the code that any CPU runs, and X25519's ladders
// in vector instructions.

#ifndef ISOKEX_CORE_STANDARD_LANES_BLOCK_H_
#define ISOKEX_CORE_STANDARD_LANES_BLOCK_H_

#include <cstdint>

namespace isokex::x25519 {

// This holds the numbers of up to eight ladders, as little-endian words. Word i
// of all lanes fills one vector.
struct alignas(64) Block {
  static constexpr int kWords = 4;
  static constexpr int kMostLanes = 8;

  uint64_t scalar[kWords][kMostLanes];
  uint64_t point[kWords][kMostLanes];
};

// Each replaces the points with X25519(scalar, point) of RFC 7748. The first
// does so in the first four lanes, and the others in all eight. They exist only
// on x86-64.
void RunLaddersOnAvx2(Block& block);
void RunLaddersOnAvx512F(Block& block);
void RunLaddersOnAvx512Ifma(Block& block);

}  // namespace isokex::x25519

#endif  // ISOKEX_CORE_STANDARD_LANES_BLOCK_H_
