// These metrics describe the server's present state: its build, its suites,
// its queues and its workers. They are read when Prometheus asks, unlike those
// of telemetry/metrics.h, which count events as they happen.

#ifndef ISOKEX_SERVICE_STATE_METRICS_H_
#define ISOKEX_SERVICE_STATE_METRICS_H_

#include "core/suite.h"
#include "service/call/call.h"
#include "service/config/options.h"
#include "service/telemetry/scrape.h"

namespace isokex {

// It may run on any thread.
void ScrapeState(const Options& options, Backend backend,
                 const CallServices& services, Scrape& scrape);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_STATE_METRICS_H_
