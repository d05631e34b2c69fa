// Runs one pass, and cleans up after it.

#ifndef ISOKEX_CORE_SCHEMES_RUN_PASS_H_
#define ISOKEX_CORE_SCHEMES_RUN_PASS_H_

#include <span>

#include "core/base/workspace.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/scheme.h"
#include "core/suite.h"

namespace isokex {

struct PassCall {
  const Request* request;
  Response* response;
};

// The calls are of one LaneGroup, have passed CheckRequest, and fit the lanes.
// No secret is left on the stack or in the workspace.
void RunPass(const SuiteSpec& suite, const Arithmetic* arithmetic,
             DlogMethod dlog, Workspace& workspace, RandomSource& random,
             std::span<const PassCall> calls);

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_RUN_PASS_H_
