// The C interface's engine: its memory, its threads and its responses.

#include <openssl/crypto.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "core/suite.h"
#include "keys/keyring_file.h"
#include "library/c/isokex.h"
#include "library/c/own_stack.h"
#include "library/c/requests.h"
#include "operations/pipeline.h"

namespace isokex {
namespace {

// So many requests are in the core at once, which bounds its memory.
constexpr size_t kRequestsAtOnce = 1024;

// The memory that one thread computes in.
struct ThreadScratch {
  OwnStack stack;
  std::optional<Executor> executor;
};

struct OwnedResponse {
  Response response;
  std::string message;
};

void Publish(Response response, isokex_response& out) {
  std::string message(response.status.message());
  auto* const owned =
      new OwnedResponse{std::move(response), std::move(message)};
  const Response& kept = owned->response;
  const auto bytes = [](ByteView view) {
    return isokex_bytes{view.data(), view.size()};
  };
  out = {.code = kept.status.raw_code(),
         .reason = static_cast<int32_t>(ReasonOf(kept.status)),
         .message = owned->message.c_str(),
         .private_key = bytes(kept.private_key),
         .public_key = bytes(kept.public_key),
         .ciphertext = bytes(kept.ciphertext),
         .shared_secret = bytes(kept.shared_secret),
         .j_invariant = bytes(kept.j_invariant),
         .plaintext = bytes(kept.plaintext),
         .owner = owned};
}

constexpr isokex_response kOutOfMemory = {
    .code = static_cast<int32_t>(absl::StatusCode::kResourceExhausted),
    .message = "out of memory"};

}  // namespace
}  // namespace isokex

struct isokex_engine {
  std::unique_ptr<isokex::ThreadScratch> TakeScratch() {
    const std::scoped_lock lock(mutex);
    if (free_scratch.empty()) return std::make_unique<isokex::ThreadScratch>();
    std::unique_ptr<isokex::ThreadScratch> scratch =
        std::move(free_scratch.back());
    free_scratch.pop_back();
    return scratch;
  }

  void GiveBack(std::unique_ptr<isokex::ThreadScratch> scratch) {
    const std::scoped_lock lock(mutex);
    free_scratch.push_back(std::move(scratch));
  }

  absl::Status Start(const isokex_options& options,
                     isokex::ThreadScratch& scratch) {
    // OPENSSL_CONF is meant for the process's own OpenSSL, and other threads
    // may still compute while it exits.
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT,
                        nullptr);
    if (options.backend != nullptr) {
      ABSL_ASSIGN_OR_RETURN(engine_options.backend,
                            isokex::ParseBackend(options.backend));
    }
    if (options.keyring != nullptr) {
      const auto keyrings = isokex::OpenKeyring(options.keyring);
      ABSL_RETURN_IF_ERROR(isokex::About("keyring", keyrings.status()));
      pipeline.UseKeyrings(*keyrings);
    }
    if (options.caller != nullptr)
      caller = isokex::Caller::WithKeyring(options.caller);
    ABSL_ASSIGN_OR_RETURN(scratch.executor,
                          isokex::Executor::Create(engine_options));
    return absl::OkStatus();
  }

  void Answer(isokex::ThreadScratch& scratch,
              std::span<const isokex_request> requests,
              isokex_response* out) const {
    // Start has shown that the CPU has the back end.
    if (!scratch.executor)
      scratch.executor = *isokex::Executor::Create(engine_options);
    while (!requests.empty()) {
      const size_t count = std::min(requests.size(), isokex::kRequestsAtOnce);
      std::vector<isokex::OperationRequest> sound;
      std::vector<isokex_response*> places;
      for (const isokex_request& given : requests.first(count)) {
        if (const auto request = isokex::ReadCRequest(given); request.ok()) {
          sound.push_back(*request);
          places.push_back(out++);
        } else {
          isokex::Publish({.status = request.status()}, *out++);
        }
      }
      requests = requests.subspan(count);
      auto place = places.begin();
      for (isokex::PreparedOperation& finished :
           pipeline.Run(*scratch.executor, sound, caller)) {
        isokex::Publish(std::move(finished.response), **place++);
      }
    }
  }

  isokex::EngineOptions engine_options;
  isokex::Pipeline pipeline;
  isokex::Caller caller;
  std::mutex mutex;
  std::vector<std::unique_ptr<isokex::ThreadScratch>>
      free_scratch;  // Guarded by mutex.
};

isokex_engine* isokex_open(const isokex_options* options,
                           isokex_response* failure) try {
  if (failure != nullptr) *failure = isokex::kOutOfMemory;
  auto engine = std::make_unique<isokex_engine>();
  std::unique_ptr<isokex::ThreadScratch> scratch = engine->TakeScratch();
  bool started = false;
  const bool finished = scratch->stack.Run([&] {
    const absl::Status status = engine->Start(
        options != nullptr ? *options : isokex_options{}, *scratch);
    started = status.ok();
    if (failure != nullptr) isokex::Publish({.status = status}, *failure);
  });
  engine->GiveBack(std::move(scratch));
  return finished && started ? engine.release() : nullptr;
} catch (const std::bad_alloc&) {
  return nullptr;
}

void isokex_close(isokex_engine* engine) { delete engine; }

size_t isokex_run_batch(isokex_engine* engine, const isokex_request* requests,
                        isokex_response* responses, size_t count) {
  // For those that are never reached.
  std::fill_n(responses, count, isokex::kOutOfMemory);
  try {
    std::unique_ptr<isokex::ThreadScratch> scratch = engine->TakeScratch();
    if (scratch->stack.Run(
            [&] { engine->Answer(*scratch, {requests, count}, responses); }))
      engine->GiveBack(std::move(scratch));
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): see above.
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

void isokex_free_response(isokex_response* response) {
  delete static_cast<isokex::OwnedResponse*>(response->owner);
  *response = {.message = ""};
}
