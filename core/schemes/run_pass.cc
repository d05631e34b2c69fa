#include "core/schemes/run_pass.h"

#include <cstddef>
#include <span>
#include <utility>

#include "core/base/secret.h"
#include "core/base/workspace.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/scheme.h"
#include "core/suite.h"

namespace isokex {

void RunPass(const SuiteSpec& suite, const Arithmetic* arithmetic,
             DlogMethod dlog, Workspace& workspace, RandomSource& random,
             std::span<const PassCall> calls) {
  const std::span<PassJob> jobs = workspace.Take<PassJob>(calls.size());
  for (size_t i = 0; i < calls.size(); ++i) {
    *calls[i].response = {};
    jobs[i] = {calls[i].request, calls[i].response};
  }
  suite.scheme->Run({suite, arithmetic, dlog, workspace, random, jobs});
  for (const PassCall& call : calls) {
    if (!call.response->status.ok())
      *call.response = {.status = std::move(call.response->status)};
  }
  workspace.Release();
  constexpr size_t kOpenSslStackBytes = size_t{64} * 1024;
  WipeStack(arithmetic == nullptr ? kOpenSslStackBytes
                                  : arithmetic->stack_bytes());
}

}  // namespace isokex
