// Fits the server's own limits into those that the system sets for the process,
// so that it refuses work before it runs out of descriptors or is killed.

#ifndef ISOKEX_SERVICE_TRANSPORT_PROCESS_LIMITS_H_
#define ISOKEX_SERVICE_TRANSPORT_PROCESS_LIMITS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "service/config/options.h"

namespace isokex {

struct ProcessLimits {
  static ProcessLimits OfThisProcess();

  // Each is SIZE_MAX where there is no limit.
  size_t unused_files;
  size_t memory_bytes;
};

// Lowers --max_connections and --max_queue_mib where they do not fit. Returns a
// sentence for the log on each change.
std::vector<std::string> FitOptions(const ProcessLimits& limits,
                                    Options& options);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_PROCESS_LIMITS_H_
