// The C interface's engine, which hands requests to the Pipeline.

#include "library/c/engine.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "core/suite.h"
#include "keys/open_keyring.h"
#include "library/c/isokex.h"
#include "library/c/library_call.h"
#include "library/c/own_stack.h"
#include "library/c/requests.h"
#include "operations/pipeline.h"

namespace isokex {
namespace {

// So many requests are in the core at once, which bounds its memory.
constexpr size_t kRequestsAtOnce = 1024;
// A caller's signal handler, or a fork, waits for about this long.
constexpr std::chrono::milliseconds kSlice(20);

}  // namespace
}  // namespace isokex

absl::Status isokex_job::Pause() {
  if (!cancelled && std::chrono::steady_clock::now() > end_of_slice)
    stack.Suspend();
  return cancelled ? absl::CancelledError("the batch was cancelled")
                   : absl::OkStatus();
}

absl::Status isokex_engine::Start(const isokex_options& options,
                                  const char* command) {
  if (options.backend != nullptr) {
    const auto backend = isokex::ParseBackend(options.backend);
    ABSL_RETURN_IF_ERROR(isokex::About("backend", backend.status()));
    engine_options.backend = *backend;
  }
  if (command != nullptr && *command == '\0')
    return isokex::BadInput("keyring_command: it names no program");
  if (options.keyring != nullptr || command != nullptr) {
    const auto keyrings =
        isokex::OpenKeyring(options.keyring != nullptr ? options.keyring : "",
                            command != nullptr ? command : "");
    ABSL_RETURN_IF_ERROR(isokex::About(
        command != nullptr ? "keyring_command" : "keyring", keyrings.status()));
    pipeline.UseKeyrings(*keyrings);
  }
  if (options.caller != nullptr)
    caller = isokex::Caller::WithKeyring(options.caller);
  return isokex::Executor::Create(engine_options).status();
}

bool isokex_engine::RunSlice(std::function<void(isokex_job&)> work,
                             isokex_job** job) {
  using enum isokex::OwnStack::State;
  const isokex::ForkBarrier barrier;
  std::unique_ptr<isokex_job> running(std::exchange(*job, nullptr));
  const bool is_new = running == nullptr;
  if (is_new) running = TakeJob();
  running->end_of_slice = std::chrono::steady_clock::now() + isokex::kSlice;
  const auto state =
      is_new ? running->stack.Start(
                   [work = std::move(work), &own = *running] { work(own); })
             : running->stack.Resume();
  if (state == kSuspended) *job = running.release();
  if (state == kFinished) GiveBack(std::move(running));
  return *job != nullptr;
}

void isokex_engine::Answer(isokex_job& job,
                           std::span<const isokex_request> requests,
                           const isokex_recipient* recipients,
                           isokex::RandomSource& random,
                           isokex_response* out) const {
  // Start has shown that the CPU has the back end.
  if (!job.executor) job.executor = *isokex::Executor::Create(engine_options);
  while (!requests.empty()) {
    const size_t count = std::min(requests.size(), isokex::kRequestsAtOnce);
    std::vector<isokex::OperationRequest> sound;
    std::vector<isokex_response*> places;
    for (const isokex_request& given : requests.first(count)) {
      const auto request = isokex::ReadCRequest(given, recipients);
      if (recipients != nullptr) ++recipients;
      if (request.ok()) {
        sound.push_back(*request);
        places.push_back(out++);
      } else {
        isokex::Publish({.status = request.status()}, *out++);
      }
    }
    requests = requests.subspan(count);
    auto place = places.begin();
    for (isokex::PreparedOperation& finished :
         pipeline.Run(*job.executor, sound, caller, &job, random)) {
      isokex::Publish(std::move(finished.response), **place++);
    }
  }
}

std::unique_ptr<isokex_job> isokex_engine::TakeJob() {
  const std::scoped_lock lock(mutex_);
  if (idle_jobs_.empty()) return std::make_unique<isokex_job>();
  std::unique_ptr<isokex_job> job = std::move(idle_jobs_.back());
  idle_jobs_.pop_back();
  return job;
}

void isokex_engine::GiveBack(std::unique_ptr<isokex_job> job) {
  const std::scoped_lock lock(mutex_);
  idle_jobs_.push_back(std::move(job));
}

isokex_engine* isokex_open(const isokex_options* options,
                           isokex_response* failure) {
  return isokex_open_with_keyring_command(options, nullptr, failure);
}

isokex_engine* isokex_open_with_keyring_command(const isokex_options* options,
                                                const char* command,
                                                isokex_response* failure) {
  std::unique_ptr<isokex_engine> engine;
  const int32_t code = isokex::RunOnNewStack(
      [&]() -> isokex::Response {
        engine = std::make_unique<isokex_engine>();
        return {.status = engine->Start(
                    options != nullptr ? *options : isokex_options{}, command)};
      },
      failure);
  return code == 0 ? engine.release() : nullptr;
}

void isokex_close(isokex_engine* engine) { delete engine; }

int32_t isokex_run_slice(isokex_engine* engine, const isokex_request* requests,
                         const isokex_recipient* recipients,
                         isokex_response* responses, size_t count,
                         isokex_job** job) try {
  // This stays the answer of those that are never reached.
  if (*job == nullptr) std::fill_n(responses, count, isokex::kOutOfMemory);
  const auto answer = [=](isokex_job& own) {
    engine->Answer(own, {requests, count}, recipients, isokex::SystemRandom(),
                   responses);
  };
  return engine->RunSlice(answer, job);
} catch (const std::bad_alloc&) {
  isokex_cancel(job);
  return 0;
}

void isokex_cancel(isokex_job** job) {
  const std::unique_ptr<isokex_job> running(std::exchange(*job, nullptr));
  if (running == nullptr) return;
  const isokex::ForkBarrier barrier;
  running->cancelled = true;
  running->stack.Resume();
}

size_t isokex_run_batch(isokex_engine* engine, const isokex_request* requests,
                        isokex_response* responses, size_t count) {
  return isokex_reencrypt(engine, requests, nullptr, responses, count);
}

size_t isokex_reencrypt(isokex_engine* engine, const isokex_request* requests,
                        const isokex_recipient* recipients,
                        isokex_response* responses, size_t count) {
  isokex_job* job = nullptr;
  while (isokex_run_slice(engine, requests, recipients, responses, count,
                          &job) != 0) {
  }
  return std::count_if(
      responses, responses + count,
      [](const isokex_response& each) { return each.code != 0; });
}

int32_t isokex_run(isokex_engine* engine, const isokex_request* request,
                   isokex_response* response) {
  isokex_run_batch(engine, request, response, 1);
  return response->code;
}
