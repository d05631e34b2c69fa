#include "core/engine/reencryption.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "core/engine/catalog.h"
#include "core/engine/key_derivation.h"
#include "core/engine/operations.h"
#include "core/engine/passes.h"

namespace isokex {
namespace {

// This is one call on its way through the two halves.
struct MovedMessage {
  Response* response;
  Request encryption;
  SecretBytes plaintext;
};

absl::StatusOr<SecretBytes> TakeOpened(const PassCall& call,
                                       Operation opening) {
  if (opening == Operation::kDecrypt)
    return std::exchange(call.response.plaintext, {});
  SecretBytes secret = std::exchange(call.response.shared_secret, {});
  if (call.request.derivation == nullptr) return secret;
  return call.request.derivation->Derive(secret);
}

// All of the messages go to keys of one suite.
void EncryptTogether(std::span<MovedMessage> messages,
                     const Resources& resources) {
  std::vector<PassCall> calls;
  for (MovedMessage& message : messages) {
    message.encryption.plaintext = message.plaintext;
    calls.push_back({message.encryption, *message.response});
  }
  RunInPasses(*FindScheme(calls.front().request.suite),
              *FindOperation(Operation::kEncrypt), resources, calls);
  for (const PassCall& call : calls) {
    absl::Status& status = call.response.status;
    // The message of a key's fault starts with Encrypt's name for the field.
    if (IsKeyFault(ReasonOf(status)))
      status =
          Refusal(ReasonOf(status), absl::StrCat("new_", status.message()));
  }
}

}  // namespace

Operation OpeningOperation(const Scheme& scheme) {
  return As<MessageEncryption>(scheme) != nullptr ? Operation::kDecrypt
                                                  : Operation::kDecapsulate;
}

Request EncryptingHalf(const Request& request) {
  return {.operation = Operation::kEncrypt,
          .suite = request.new_suite,
          .public_key = request.new_public_key,
          .info = request.new_info,
          .aad = request.new_aad,
          .aead = request.new_aead,
          .kdf = request.new_kdf};
}

void OpenAndEncrypt(const Scheme& scheme, const Pass& pass) {
  const Operation opening = OpeningOperation(scheme);
  FindOperation(opening)->implementation.run(scheme, pass);
  std::vector<MovedMessage> messages;
  pass.ForEach([&](const PassCall& call) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(SecretBytes plaintext, TakeOpened(call, opening));
    messages.push_back(
        {&call.response, EncryptingHalf(call.request), std::move(plaintext)});
    return absl::OkStatus();
  });

  const auto suite_of = [](const MovedMessage& message) {
    return message.encryption.suite;
  };
  std::ranges::stable_sort(messages, {}, suite_of);
  for (std::span<MovedMessage> rest = messages; !rest.empty();) {
    const auto end =
        std::ranges::upper_bound(rest, suite_of(rest.front()), {}, suite_of);
    EncryptTogether({rest.begin(), end}, pass.resources());
    rest = {end, rest.end()};
  }
}

}  // namespace isokex
