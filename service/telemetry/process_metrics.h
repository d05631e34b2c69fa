#ifndef ISOKEX_SERVICE_TELEMETRY_PROCESS_METRICS_H_
#define ISOKEX_SERVICE_TELEMETRY_PROCESS_METRICS_H_

#include "service/telemetry/scrape.h"

namespace isokex {

// The process_* metrics that other Prometheus clients have and ours lacks.
void ScrapeProcess(Scrape& scrape);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TELEMETRY_PROCESS_METRICS_H_
