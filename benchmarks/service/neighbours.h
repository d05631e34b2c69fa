// The scenarios of loopback that set one call beside another's work.

#ifndef ISOKEX_BENCHMARKS_SERVICE_NEIGHBOURS_H_
#define ISOKEX_BENCHMARKS_SERVICE_NEIGHBOURS_H_

#include <string>
#include <vector>

namespace isokex::test {

// What a call adds to the core's time, against a bare gRPC server.
void MeasureAgainstEcho(const std::vector<std::string>& flags);
// A quiet caller's latency beside floods, and how soon abandoned work stops.
void MeasureQuietCaller(const std::vector<std::string>& flags);
// What --audit_log costs Batches of X-Wing.
void MeasureAudit(const std::vector<std::string>& flags);

}  // namespace isokex::test

#endif  // ISOKEX_BENCHMARKS_SERVICE_NEIGHBOURS_H_
