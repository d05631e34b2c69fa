#include "library/c/library_engine.h"

#include <algorithm>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/time/clock.h"
#include "core/engine/operations.h"
#include "service/base/errors.h"
#include "service/base/text_file.h"
#include "service/handler/key_derivation.h"
#include "service/sealing/sealed_key.h"

namespace isokex {
namespace {

// The core wipes its own part of the stack, and this covers sealing's.
constexpr size_t kSealingStackBytes = size_t{32} << 10;

ByteView View(const isokex_bytes& bytes) { return {bytes.data, bytes.size}; }

// What is done around the core's operation.
struct Extras {
  SecretBytes opened_key;
  std::optional<KeyDerivation> derivation;
  std::optional<absl::Time> seal_until;
};

absl::Status PrepareSealing(const LibrarySettings& settings,
                            const isokex_request& given, Request& request,
                            Extras& extras) {
  const bool takes_key = FindOperation(request.operation)->inputs.private_key;
  const bool opens = takes_key && (given.flags & ISOKEX_KEY_IS_SEALED) != 0;
  const bool generates = given.operation == ISOKEX_GENERATE_KEY_PAIR;
  const bool seals = given.operation == ISOKEX_SEAL_PRIVATE_KEY ||
                     (generates && (given.flags & ISOKEX_SEAL) != 0);
  if (opens && request.skip_validation) {
    return Refusal(Reason::kBadField,
                   "skip_validation cannot go with a sealed private_key, which "
                   "an invalid peer key could leak");
  }
  if (generates && !seals && given.ttl_seconds != 0)
    return Refusal(Reason::kBadField,
                   "ttl_seconds needs seal: a raw key cannot expire");
  if (!opens && !seals) return absl::OkStatus();
  if (!settings.keyring)
    return Refusal(Reason::kSealingKeyUnavailable,
                   "there is no keyring to seal or open private keys with; "
                   "give one in the options");
  const absl::Time now = absl::Now();
  absl::Time expiry = given.ttl_seconds == 0
                          ? absl::InfiniteFuture()
                          : now + absl::Seconds(given.ttl_seconds);
  if (opens) {
    ABSL_ASSIGN_OR_RETURN(
        OpenedKey opened,
        settings.caller.Open(*settings.keyring, request.suite, request.role,
                             request.private_key, now));
    extras.opened_key = std::move(opened.private_key);
    request.private_key = extras.opened_key;
    expiry = std::min(expiry, opened.expiry);
  }
  if (seals) extras.seal_until = expiry;
  return absl::OkStatus();
}

absl::StatusOr<Request> Prepare(const LibrarySettings& settings,
                                const isokex_request& given, Extras& extras) {
  const std::optional<Operation> operation = CoreOperationOf(given.operation);
  if (!operation)
    return Refusal(Reason::kBadField,
                   "operation is unset, or unknown to this library");
  if (given.flags >= 2 * ISOKEX_DERIVE)
    return Refusal(Reason::kBadField,
                   "flags has a bit that is unknown to this library");
  for (const isokex_bytes& bytes :
       {given.private_key, given.public_key, given.ciphertext, given.plaintext,
        given.info, given.aad, given.derive_salt, given.derive_info}) {
    if (bytes.data == nullptr && bytes.size > 0)
      return Refusal(Reason::kBadField, "a byte string has a size but no data");
  }
  Request request = {
      .operation = *operation,
      .suite = static_cast<Suite>(given.suite),
      .role = static_cast<Role>(given.role),
      .encoding = static_cast<Encoding>(given.encoding),
      .skip_validation = (given.flags & ISOKEX_SKIP_VALIDATION) != 0,
      .private_key = View(given.private_key),
      .public_key = View(given.public_key),
      .ciphertext = View(given.ciphertext),
      .plaintext = View(given.plaintext),
      .info = View(given.info),
      .aad = View(given.aad),
      .aead = static_cast<Aead>(given.aead)};
  ABSL_RETURN_IF_ERROR(CheckFields(request));
  if ((given.flags & ISOKEX_DERIVE) != 0) {
    ABSL_ASSIGN_OR_RETURN(
        extras.derivation,
        KeyDerivation::Create(given.derive_length,
                              AsString(View(given.derive_salt)),
                              AsString(View(given.derive_info))));
  }
  ABSL_RETURN_IF_ERROR(PrepareSealing(settings, given, request, extras));
  return request;
}

absl::Status Finish(const LibrarySettings& settings, const Request& request,
                    const Extras& extras, Response& response) {
  ABSL_RETURN_IF_ERROR(response.status);
  if (extras.derivation && !response.shared_secret.empty()) {
    ABSL_ASSIGN_OR_RETURN(response.shared_secret,
                          extras.derivation->Derive(response.shared_secret));
  }
  if (!extras.seal_until) return absl::OkStatus();
  ABSL_ASSIGN_OR_RETURN(
      const Bytes sealed,
      SealKey(settings.keyring->current(),
              {request.suite, request.role, settings.caller.name},
              response.private_key, *extras.seal_until));
  response.private_key.assign(sealed.begin(), sealed.end());
  return absl::OkStatus();
}

// Not inlined, so that its frames lie in the part of the stack that is wiped.
[[gnu::noinline]] void Answer(const LibrarySettings& settings, Engine& engine,
                              std::span<const isokex_request> given,
                              std::span<Response> responses) {
  std::vector<Extras> extras(given.size());
  std::vector<Request> requests(given.size()), for_core;
  std::vector<size_t> places;
  for (size_t i = 0; i < given.size(); ++i) {
    const absl::StatusOr<Request> request =
        Prepare(settings, given[i], extras[i]);
    responses[i].status = request.status();
    if (!request.ok()) continue;
    requests[i] = *request;
    if (given[i].operation == ISOKEX_SEAL_PRIVATE_KEY) {
      responses[i].status = CheckRequest(*request);
      responses[i].private_key.assign(request->private_key.begin(),
                                      request->private_key.end());
    } else {
      for_core.push_back(*request);
      places.push_back(i);
    }
  }
  std::vector<Response> computed(for_core.size());
  engine.Run(for_core, computed);
  for (size_t i = 0; i < places.size(); ++i)
    responses[places[i]] = std::move(computed[i]);
  for (size_t i = 0; i < given.size(); ++i) {
    if (absl::Status finished =
            Finish(settings, requests[i], extras[i], responses[i]);
        !finished.ok())
      responses[i] = {.status = std::move(finished)};
  }
}

}  // namespace

absl::StatusOr<LibrarySettings> LibrarySettings::Of(
    const isokex_options& options) {
  LibrarySettings settings;
  if (options.backend != nullptr) {
    ABSL_ASSIGN_OR_RETURN(settings.engine.backend,
                          ParseBackend(options.backend));
  }
  if (options.keyring != nullptr) {
    ABSL_ASSIGN_OR_RETURN(const SecretBytes text,
                          ReadSmallFile(options.keyring));
    absl::StatusOr<Keyring> keyring = Keyring::Parse(AsString(text));
    ABSL_RETURN_IF_ERROR(About("keyring", keyring.status()));
    settings.keyring = *std::move(keyring);
  }
  // As in the command, keys that were sealed with no caller open for any.
  if (options.caller != nullptr)
    settings.caller = {.name = options.caller, .former_names = {""}};
  return settings;
}

std::optional<Operation> CoreOperationOf(int32_t operation) {
  using enum Operation;
  // Sealing takes exactly the keys that have a public key.
  constexpr Operation kByNumber[] = {
      kGenerateKeyPair,     kDerivePublicKey,   kComputeSharedSecret,
      kAcceptExchange,      kValidatePublicKey, kCompressPublicKey,
      kDecompressPublicKey, kEncapsulate,       kDecapsulate,
      kDerivePublicKey,     kEncrypt,           kDecrypt};
  static_assert(std::size(kByNumber) == ISOKEX_DECRYPT);
  if (operation < 1 || operation > ISOKEX_DECRYPT) return std::nullopt;
  return kByNumber[operation - 1];
}

void AnswerRequests(const LibrarySettings& settings, Engine& engine,
                    std::span<const isokex_request> requests,
                    std::span<Response> responses) {
  Answer(settings, engine, requests, responses);
  WipeStack(kSealingStackBytes);
}

}  // namespace isokex
