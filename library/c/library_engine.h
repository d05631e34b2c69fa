// Answers the C interface's requests: the core's operations, with sealing and
// key derivation around them as in the server.

#ifndef ISOKEX_LIBRARY_C_LIBRARY_ENGINE_H_
#define ISOKEX_LIBRARY_C_LIBRARY_ENGINE_H_

#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "core/suite.h"
#include "library/c/isokex.h"
#include "service/handler/caller.h"
#include "service/sealing/keyring.h"

namespace isokex {

// What an isokex_engine's threads share.
struct LibrarySettings {
  static absl::StatusOr<LibrarySettings> Of(const isokex_options& options);

  EngineOptions engine;
  std::optional<Keyring> keyring;
  Caller caller;
};

// Nothing for a number that names no operation.
std::optional<Operation> CoreOperationOf(int32_t operation);

// It wipes the stack that it has used.
void AnswerRequests(const LibrarySettings& settings, Engine& engine,
                    std::span<const isokex_request> requests,
                    std::span<Response> responses);

}  // namespace isokex

#endif  // ISOKEX_LIBRARY_C_LIBRARY_ENGINE_H_
