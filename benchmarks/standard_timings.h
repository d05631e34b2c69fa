// This file times X-Wing, ML-KEM and X25519, beside AWS-LC called directly, and
// beside CIRCL if ISOKEX_PEERS holds circl.so.

#ifndef ISOKEX_BENCHMARKS_STANDARD_TIMINGS_H_
#define ISOKEX_BENCHMARKS_STANDARD_TIMINGS_H_

namespace isokex {

void AddStandardTimings();
// Prints a table of the times and ratios of those that have run.
void PrintStandardRatios();

}  // namespace isokex

#endif  // ISOKEX_BENCHMARKS_STANDARD_TIMINGS_H_
