#include "tests/aarch64/tracing.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace isokex {
namespace {

// Returns a file that holds the plugin's report, open after its Trace.
int Report(TraceCommand start, const std::function<void()>& work,
           Trace& trace) {
  const int file = memfd_create("trace", 0);
  const pid_t child = fork();
  if (child == 0) {
    syscall(kTraceCall, start);
    work();
    syscall(kTraceCall, TraceCommand::kStop, file);
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  lseek(file, 0, SEEK_SET);
  if (read(file, &trace, sizeof trace) != sizeof trace) {
    std::fputs("no trace: the work crashed, or qemu lacks the plugin\n",
               stderr);
    std::abort();
  }
  return file;
}

}  // namespace

Trace TraceOf(const std::function<void()>& work) {
  Trace trace;
  close(Report(TraceCommand::kStart, work, trace));
  return trace;
}

std::vector<TracedBlock> BlocksOf(const std::function<void()>& work) {
  Trace trace;
  const int file = Report(TraceCommand::kStartListing, work, trace);
  std::vector<TracedBlock> blocks((lseek(file, 0, SEEK_END) - sizeof trace) /
                                  sizeof(TracedBlock));
  const size_t size = blocks.size() * sizeof(TracedBlock);
  if (pread(file, blocks.data(), size, sizeof trace) !=
      static_cast<ssize_t>(size))
    std::abort();
  close(file);
  return blocks;
}

std::vector<uint32_t> InstructionsOf(const std::function<void()>& work) {
  std::vector<uint32_t> instructions;
  for (const TracedBlock& block : BlocksOf(work)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto* code = reinterpret_cast<const uint32_t*>(block.address);
    instructions.insert(instructions.end(), code, code + block.instructions);
  }
  return instructions;
}

}  // namespace isokex
