// A program under qemu talks to trace_plugin.cc with a system call that Linux
// does not have. Its arguments are a TraceCommand and a file descriptor.

#ifndef ISOKEX_TESTS_AARCH64_TRACE_PROTOCOL_H_
#define ISOKEX_TESTS_AARCH64_TRACE_PROTOCOL_H_

#include <cstdint>

namespace isokex {

inline constexpr int64_t kTraceCall = 0x7ace;

enum class TraceCommand : uint64_t {
  kStart,
  kStartListing,
  // This writes a Trace to the file, and after a listing each TracedBlock.
  kStop,
};

struct Trace {
  bool operator==(const Trace&) const = default;

  uint64_t instructions = 0;
  // These digest, in order, where the code ran and what memory it touched.
  uint64_t path = 0;
  uint64_t addresses = 0;
};

// These instructions ran one after the other.
struct TracedBlock {
  uint64_t address;
  uint64_t instructions;
};

}  // namespace isokex

#endif  // ISOKEX_TESTS_AARCH64_TRACE_PROTOCOL_H_
