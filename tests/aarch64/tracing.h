// Traces a piece of work, in a program that qemu runs with trace_plugin.cc.

#ifndef ISOKEX_TESTS_AARCH64_TRACING_H_
#define ISOKEX_TESTS_AARCH64_TRACING_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "tests/aarch64/trace_protocol.h"

namespace isokex {

// The work runs in a child process. So it changes nothing, and the next piece
// finds the heap as this one did.
Trace TraceOf(const std::function<void()>& work);

// Returns the blocks that the work runs, in order.
std::vector<TracedBlock> BlocksOf(const std::function<void()>& work);

// Returns the instructions that the work runs, in order. They include the few
// that call it.
std::vector<uint32_t> InstructionsOf(const std::function<void()>& work);

}  // namespace isokex

#endif  // ISOKEX_TESTS_AARCH64_TRACING_H_
