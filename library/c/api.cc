// The C interface's engine: its memory, its threads and its responses.

#include <openssl/crypto.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status_macros.h"
#include "core/suite.h"
#include "library/c/isokex.h"
#include "library/c/library_engine.h"
#include "library/c/own_stack.h"

namespace isokex {
namespace {

// So many requests are in the core at once, which bounds its memory.
constexpr size_t kRequestsAtOnce = 1024;

// What one thread computes with.
struct Seat {
  OwnStack stack;
  std::optional<Engine> engine;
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
  std::unique_ptr<isokex::Seat> TakeSeat() {
    const std::scoped_lock lock(mutex);
    if (free_seats.empty()) return std::make_unique<isokex::Seat>();
    std::unique_ptr<isokex::Seat> seat = std::move(free_seats.back());
    free_seats.pop_back();
    return seat;
  }

  void GiveBack(std::unique_ptr<isokex::Seat> seat) {
    const std::scoped_lock lock(mutex);
    free_seats.push_back(std::move(seat));
  }

  absl::Status Start(const isokex_options& options, isokex::Seat& seat) {
    // OPENSSL_CONF is meant for the process's own OpenSSL, and other threads
    // may still compute while it exits.
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT,
                        nullptr);
    ABSL_ASSIGN_OR_RETURN(settings, isokex::LibrarySettings::Of(options));
    ABSL_ASSIGN_OR_RETURN(seat.engine, isokex::Engine::Create(settings.engine));
    return absl::OkStatus();
  }

  void Answer(isokex::Seat& seat, std::span<const isokex_request> requests,
              isokex_response* out) const {
    // Start has shown that the CPU has the back end.
    if (!seat.engine) seat.engine = *isokex::Engine::Create(settings.engine);
    while (!requests.empty()) {
      std::vector<isokex::Response> responses(
          std::min(requests.size(), isokex::kRequestsAtOnce));
      AnswerRequests(settings, *seat.engine, requests.first(responses.size()),
                     responses);
      requests = requests.subspan(responses.size());
      for (isokex::Response& response : responses)
        isokex::Publish(std::move(response), *out++);
    }
  }

  isokex::LibrarySettings settings;
  std::mutex mutex;
  std::vector<std::unique_ptr<isokex::Seat>> free_seats;  // Guarded by mutex.
};

isokex_engine* isokex_open(const isokex_options* options,
                           isokex_response* failure) try {
  if (failure != nullptr) *failure = isokex::kOutOfMemory;
  auto engine = std::make_unique<isokex_engine>();
  std::unique_ptr<isokex::Seat> seat = engine->TakeSeat();
  bool started = false;
  const bool finished = seat->stack.Run([&] {
    const absl::Status status =
        engine->Start(options != nullptr ? *options : isokex_options{}, *seat);
    started = status.ok();
    if (failure != nullptr) isokex::Publish({.status = status}, *failure);
  });
  engine->GiveBack(std::move(seat));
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
    std::unique_ptr<isokex::Seat> seat = engine->TakeSeat();
    if (seat->stack.Run(
            [&] { engine->Answer(*seat, {requests, count}, responses); }))
      engine->GiveBack(std::move(seat));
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
