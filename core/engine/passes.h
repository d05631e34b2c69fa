// This file cuts calls that can share lanes into passes, runs those, and cleans
// up after each.

#ifndef ISOKEX_CORE_ENGINE_PASSES_H_
#define ISOKEX_CORE_ENGINE_PASSES_H_

#include <span>

#include "core/engine/operations.h"
#include "core/scheme/pass.h"
#include "core/scheme/scheme.h"
#include "core/suite.h"

namespace isokex {

// The calls are checked, and of one lane group. This decides
// Resources::in_lanes for each pass.
RunStats RunInPasses(const Scheme& scheme, const OperationSpec& operation,
                     Resources resources, std::span<const PassCall> calls);

// Zeroes the stack below the caller and the workspace, where a method of the
// scheme that has just returned may have left secrets.
[[gnu::always_inline]] inline void WipeAfter(const Scheme& scheme,
                                             const Resources& resources) {
  resources.workspace.Release();
  WipeStack(scheme.StackBytes(resources));
}

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_PASSES_H_
