#include "service/state_metrics.h"

#include <cstddef>
#include <string>

#include "base/suite_names.h"
#include "base/version.h"
#include "service/scheduler/scheduler.h"
#include "service/telemetry/log.h"

namespace isokex {

void ScrapeState(const Options& options, Backend backend,
                 const CallServices& services, Scrape& scrape) {
  scrape.Gauge("isokex_build_info", "The version and the back end in use.", 1,
               {{"version", std::string(kVersion)},
                {"backend", std::string(BackendName(backend))}});
  for (const SuiteInfo& info : AllSuites()) {
    scrape.Gauge("isokex_suite_enabled",
                 "1 for a suite that this server offers.",
                 options.suites.Offers(info),
                 {{"suite", std::string(info.name)},
                  {"security", std::string(SecurityName(info.security))}});
  }

  const SchedulerStats stats = services.scheduler.stats();
  for (size_t i = 0; i < kCallClasses; ++i) {
    const Scrape::Labels labels = {
        {"class",
         static_cast<CallClass>(i) == CallClass::kBatch ? "batch" : "single"}};
    scrape.Gauge("isokex_queue_operations", "Operations waiting for a worker.",
                 stats.queues[i].operations, labels);
    scrape.Gauge("isokex_queue_work_seconds",
                 "How long the waiting operations would take all workers.",
                 stats.queues[i].wait_seconds, labels);
    scrape.Gauge("isokex_queue_work_limit_seconds",
                 "The waiting work beyond which calls are refused.",
                 options.max_queue_ms / 1e3, labels);
    scrape.Gauge("isokex_queue_bytes", "Memory charged to accepted calls.",
                 services.memory[i].used(), labels);
    scrape.Gauge("isokex_queue_limit_bytes",
                 "The memory beyond which calls are refused.",
                 services.memory[i].limit(), labels);
  }
  scrape.Gauge("isokex_workers", "Computing threads.", options.workers);
  scrape.Counter("isokex_worker_busy_seconds_total",
                 "Time that workers spent computing.", stats.busy_seconds);
  scrape.Counter("isokex_lanes_used_total", "Operations computed in lanes.",
                 stats.computed.lanes_used);
  scrape.Counter("isokex_lanes_offered_total",
                 "Lanes, used or not, in the passes that computed them.",
                 stats.computed.lanes_offered);
  scrape.Counter("isokex_scalar_operations_total",
                 "Operations computed one at a time.", stats.computed.singles);
  scrape.Counter(
      "isokex_in_place_calls_total",
      "Cheap calls that went to no worker, since nothing else waited.",
      stats.in_place);
  scrape.Counter("isokex_dropped_operations_total",
                 "Operations not computed, since nobody was waiting for them.",
                 stats.dropped);
  scrape.Counter("isokex_log_lines_suppressed_total",
                 "Log lines lost to the rate limit or to a stalled reader.",
                 SuppressedLogLines());

  if (services.audit == nullptr) return;
  const AuditStats audit = services.audit->stats();
  scrape.Counter("isokex_audit_lines_total", "Lines written to the audit log.",
                 audit.lines);
  scrape.Counter("isokex_audit_failures_total",
                 "Calls whose results were withheld for want of an audit line.",
                 audit.failures);
  scrape.Gauge("isokex_audit_log_healthy",
               "0 while the audit log cannot be written.", audit.healthy);
}

}  // namespace isokex
