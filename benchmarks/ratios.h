// The ratios that docs/performance.md quotes.

#ifndef ISOKEX_BENCHMARKS_RATIOS_H_
#define ISOKEX_BENCHMARKS_RATIOS_H_

namespace isokex {

// Prints a Markdown row for each ratio whose timings ran, a column for each
// prime.
void PrintRatios();

}  // namespace isokex

#endif  // ISOKEX_BENCHMARKS_RATIOS_H_
