#include "core/base/workspace.h"

#include <algorithm>
#include <cstddef>
#include <memory>

#include "core/base/bytes.h"

namespace isokex {

void* Workspace::TakeBytes(size_t bytes) {
  const size_t lines = (bytes + sizeof(Line) - 1) / sizeof(Line);
  auto block = std::ranges::find_if(
      blocks_, [&](const Block& b) { return b.size - b.used >= lines; });
  if (block == blocks_.end()) {
    // Room for any one operation. Pages that are never touched cost nothing.
    const size_t size = std::max(lines, (size_t{8} << 20) / sizeof(Line));
    block = blocks_.insert(
        block, {std::make_unique_for_overwrite<Line[]>(size), size, 0});
  }
  block->used += lines;
  return block->lines.get() + block->used - lines;
}

void Workspace::Release() {
  for (Block& block : blocks_) {
    Wipe(block.lines.get(), block.used * sizeof(Line));
    block.used = 0;
  }
}

}  // namespace isokex
