#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/service.h"

namespace isokex::cli {

Outcome Health(const Arguments& arguments) {
  ISOKEX_LET(service, OpenService(arguments));
  ISOKEX_LET(serving, service->IsServing());
  (arguments.Has("json") ? PrintJson : PrintFields)(
      {{"status", serving ? "SERVING" : "NOT_SERVING"}});
  return serving ? Exit::kOk : Exit::kRefused;
}

}  // namespace isokex::cli
