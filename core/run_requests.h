// Sorts requests into passes, and gives each pass its arithmetic.

#ifndef ISOKEX_CORE_RUN_REQUESTS_H_
#define ISOKEX_CORE_RUN_REQUESTS_H_

#include <span>

#include "absl/functional/function_ref.h"
#include "core/backends/selection.h"
#include "core/base/workspace.h"
#include "core/schemes/parameter_set.h"
#include "core/suite.h"

namespace isokex {

// As Engine::Run, on the arithmetic that `select` names.
RunStats RunRequests(absl::FunctionRef<Selection(const ParameterSet&)> select,
                     DlogMethod dlog, Workspace& workspace,
                     RandomSource& random, std::span<const Request> requests,
                     std::span<Response> responses);

}  // namespace isokex

#endif  // ISOKEX_CORE_RUN_REQUESTS_H_
