// isokex health: asks a server whether it is serving. Without --server, it runs
// the core's known-answer test on this machine.

#include "absl/status/status_macros.h"
#include "cli/commands/commands.h"
#include "cli/output/output.h"
#include "cli/service/service.h"

namespace isokex::cli {

Outcome Health(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(auto service, OpenService(arguments));
  ABSL_ASSIGN_OR_RETURN(auto serving, service->IsServing());
  (arguments.Has("json") ? PrintJson : PrintFields)(
      {{"status", serving ? "SERVING" : "NOT_SERVING"}});
  return serving ? Exit::kOk : Exit::kRefused;
}

}  // namespace isokex::cli
