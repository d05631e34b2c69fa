#include "library/c/library_call.h"

#include <openssl/crypto.h>
#include <pthread.h>

#include <memory>
#include <new>
#include <string>
#include <utility>

#include "library/c/own_stack.h"

namespace isokex {
namespace {

// Calls are its readers and a fork is its writer, which busy threads must not
// starve.
constexpr pthread_rwlock_t kUnlocked =
    PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
pthread_rwlock_t fork_lock = kUnlocked;

[[gnu::constructor]] void WatchForForks() {
  pthread_atfork([] { pthread_rwlock_wrlock(&fork_lock); },
                 [] { pthread_rwlock_unlock(&fork_lock); },
                 [] { fork_lock = kUnlocked; });
}

struct OwnedResponse {
  Response response;
  std::string message;
};

}  // namespace

ForkBarrier::ForkBarrier() { pthread_rwlock_rdlock(&fork_lock); }
ForkBarrier::~ForkBarrier() { pthread_rwlock_unlock(&fork_lock); }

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

int32_t RunOnNewStack(absl::FunctionRef<Response()> work,
                      isokex_response* out) try {
  if (out != nullptr) *out = kOutOfMemory;
  int32_t code = kOutOfMemory.code;
  const ForkBarrier barrier;
  std::make_unique<OwnStack>()->Start([&] {
    // OPENSSL_CONF is meant for the process's own OpenSSL, and other threads
    // may still compute while it exits.
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT,
                        nullptr);
    Response response = work();
    const int32_t its_code = response.status.raw_code();
    if (out != nullptr) Publish(std::move(response), *out);
    code = its_code;
  });
  return code;
} catch (const std::bad_alloc&) {
  return kOutOfMemory.code;
}

}  // namespace isokex

void isokex_free_response(isokex_response* response) {
  delete static_cast<isokex::OwnedResponse*>(response->owner);
  *response = {.message = ""};
}
