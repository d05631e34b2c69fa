// Keyrings, sealed keys, and whole requests from their bytes to their replies.

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "core/suite.h"
#include "service/handler/handler.h"
#include "service/handler/wire.h"
#include "service/sealing/keyring.h"
#include "service/sealing/sealed_key.h"
#include "tests/fuzz/fuzzing.h"

namespace isokex {
namespace {

constexpr std::string_view kSecret =
    "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";

std::string KeyringText() {
  return "# keys\r\nnew " + std::string(kSecret) + "\nold B" +
         std::string(kSecret.substr(1)) + "\n";
}

void FuzzKeyring(FuzzedDataProvider& input) {
  const Bytes text = input.ConsumeBool()
                         ? Edited(AsBytes(KeyringText()), input)
                         : input.ConsumeRemainingBytes<uint8_t>();
  const absl::StatusOr<Keyring> keyring = Keyring::Parse(AsString(text));
  if (!keyring.ok())
    return Require(keyring.status().message().find(kSecret) ==
                   std::string_view::npos);
  Require(!keyring->keys().empty());
  for (const SealingKey& key : keyring->keys()) {
    Require(IsSealingKeyId(key.id) && key.secret.size() == kSealingKeyBytes &&
            keyring->Find(key.id) == &key);
  }
}

void FuzzSealedKey(FuzzedDataProvider& input) {
  const Keyring keyring = *Keyring::Parse(KeyringText());
  const SealingContext context = {Suite::kXWing, {}, "caller"};
  const Bytes sealed = *SealKey(keyring.current(), context, Bytes(32, 7),
                                absl::FromUnixSeconds(100));
  const Bytes edited = Edited(sealed, input);
  const auto opened =
      OpenSealedKey(keyring, context, edited, absl::UnixEpoch());
  Require(opened.ok() ? edited == sealed
                      : edited != sealed &&
                            ReasonOf(opened.status()) != Reason::kUnspecified);
}

void FuzzRequest(FuzzedDataProvider& input) {
  static auto* const engine = new Engine(*Engine::Create());
  static const Handler* const handler = [] {
    auto* made = new Handler;
    made->SetKeyring(*Keyring::Parse(KeyringText()));
    return made;
  }();
  const Method& method = AllMethods()[input.ConsumeIntegralInRange<size_t>(
      0, AllMethods().size() - 1)];
  v1::BatchRequest request;
  if (const absl::Status decoded = DecodeRequest(
          method, input.ConsumeRemainingBytes<uint8_t>(), request);
      !decoded.ok()) {
    return Require(ReasonOf(decoded) != Reason::kUnspecified);
  }
  // A legal Batch can take seconds.
  while (request.operations_size() > 8)
    request.mutable_operations()->RemoveLast();
  const v1::BatchResponse response = handler->Run(*engine, request);
  Require(response.results_size() == request.operations_size());
  for (const v1::Result& result : response.results()) {
    Require(result.response_case() != v1::Result::RESPONSE_NOT_SET);
    Require(!result.has_failure() ||
            result.failure().reason() != v1::REASON_UNSPECIFIED);
  }
}

void Fuzz(FuzzedDataProvider input) {
  input.PickValueInArray({FuzzRequest, FuzzKeyring, FuzzSealedKey})(input);
}

}  // namespace
}  // namespace isokex

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  isokex::Fuzz({data, size});
  return 0;
}
