// What the handles of the C interface stand for.

#ifndef ISOKEX_LIBRARY_C_ENGINE_H_
#define ISOKEX_LIBRARY_C_ENGINE_H_

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "core/suite.h"
#include "library/c/isokex.h"
#include "library/c/own_stack.h"
#include "operations/pipeline.h"

// This is the memory in which one batch is computed. The engine reuses it.
struct isokex_job final : isokex::Pacer {
  absl::Status Pause() override;

  isokex::OwnStack stack;
  std::optional<isokex::Executor> executor;
  std::chrono::steady_clock::time_point end_of_slice;
  bool cancelled = false;
  // The caller is to fill these bytes from its stream, and then to clear this.
  isokex::MutableByteView wanted;
};

struct isokex_engine {
  absl::Status Start(const isokex_options& options, const char* command);

  // Starts `work` if *job is null, and otherwise goes on with it. Returns
  // whether it is unfinished, and so has left *job set.
  bool RunSlice(std::function<void(isokex_job&)> work, isokex_job** job);
  // A job's work calls this.
  void Answer(isokex_job& job, std::span<const isokex_request> requests,
              const isokex_recipient* recipients, isokex::RandomSource& random,
              isokex_response* out) const;

  isokex::EngineOptions engine_options;
  isokex::Pipeline pipeline;
  isokex::Caller caller;

 private:
  std::unique_ptr<isokex_job> TakeJob();
  void GiveBack(std::unique_ptr<isokex_job> job);

  std::mutex mutex_;
  std::vector<std::unique_ptr<isokex_job>> idle_jobs_;  // mutex_ guards them.
};

#endif  // ISOKEX_LIBRARY_C_ENGINE_H_
