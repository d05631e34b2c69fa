// These functions ask the kernel what this process uses of the machine.

#ifndef ISOKEX_SERVICE_TELEMETRY_PROCESS_METRICS_H_
#define ISOKEX_SERVICE_TELEMETRY_PROCESS_METRICS_H_

#include <cstddef>

#include "service/telemetry/scrape.h"

namespace isokex {

size_t ResidentBytes();
size_t OpenFiles();

// Adds the process_* metrics that other Prometheus clients have and ours lacks.
void ScrapeProcess(Scrape& scrape);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TELEMETRY_PROCESS_METRICS_H_
