// Keyrings, sealed keys, and whole requests from their bytes to their replies.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "core/suite.h"
#include "keys/keyring.h"
#include "keys/sealed_key.h"
#include "proto/mapping/answers.h"
#include "proto/mapping/wire.h"
#include "tests/fuzz/fuzzing.h"
#include "tests/service/support/operations.h"

namespace isokex {
namespace {

constexpr std::string_view kSecret =
    "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";

std::string KeyringText() {
  return "# keys\r\nnew " + std::string(kSecret) + "\nold B" +
         std::string(kSecret.substr(1)) + "\n!revoked " + std::string(64, 'a');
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

v1::BatchResponse Answer(const v1::BatchRequest& request) {
  static const Pipeline* const pipeline = [] {
    auto* made = new Pipeline;
    made->UseKeyrings(
        std::make_shared<HeldKeyring>(*Keyring::Parse(KeyringText())));
    return made;
  }();
  static auto* const executor = new Executor(*Executor::Create());
  return isokex::Answer(*pipeline, *executor, request);
}

// One of each kind, with raw and with sealed keys.
std::vector<v1::Operation> ValidOperations() {
  const auto answer = [](const v1::Operation& operation) {
    return Answer(test::Repeat(operation, 1)).results(0);
  };
  constexpr v1::Suite kSidh = v1::SUITE_SIDH_P434;
  std::vector<v1::Operation> all;
  for (const v1::Operation& generate :
       {test::Generate(kSidh, v1::ROLE_BOB),
        test::GenerateSealed(kSidh, v1::ROLE_BOB, 3600)}) {
    const auto bob = answer(generate).generate_key_pair();
    const v1::Operation accept =
        test::Accept(kSidh, v1::ROLE_ALICE, bob.public_key());
    const std::string alice = answer(accept).accept_exchange().public_key();
    all.insert(
        all.end(),
        {generate, accept, test::Derive(kSidh, v1::ROLE_BOB, bob.private_key()),
         test::Agree(kSidh, v1::ROLE_BOB, bob.private_key(), alice),
         test::Validate(kSidh, v1::ROLE_ALICE, alice),
         test::Compress(kSidh, v1::ROLE_ALICE, alice),
         test::Decompress(kSidh, v1::ROLE_ALICE, alice),
         test::Seal(kSidh, v1::ROLE_BOB, bob.private_key(), 60)});
  }
  for (const v1::Suite kem : {v1::SUITE_X_WING, v1::SUITE_SIKE_P434}) {
    const auto keys = answer(test::GenerateSealed(kem)).generate_key_pair();
    v1::Operation send = test::Encapsulate(kem, keys.public_key());
    send.mutable_encapsulate()->mutable_derive()->set_length(48);
    all.insert(all.end(), {send, test::Decapsulate(
                                     kem, keys.private_key(),
                                     answer(send).encapsulate().ciphertext())});
  }
  const auto next =
      answer(test::Generate(v1::SUITE_X25519)).generate_key_pair();
  const v1::DecapsulateRequest sike = all.back().decapsulate();
  v1::ReencryptRequest& move = *all.emplace_back().mutable_reencrypt();
  move.set_suite(sike.suite());
  *move.mutable_private_key() = sike.private_key();
  move.set_ciphertext(sike.ciphertext());
  move.set_new_suite(v1::SUITE_X25519);
  move.set_new_public_key(next.public_key());
  for (const v1::Operation& operation : all)
    Require(!answer(operation).has_failure());
  return all;
}

std::pair<const Method*, Bytes> SomeCall(FuzzedDataProvider& input) {
  const auto pick = [&](const auto& choices) {
    return &choices[input.ConsumeIntegralInRange<size_t>(0,
                                                         choices.size() - 1)];
  };
  if (input.ConsumeBool())
    return {pick(AllMethods()), input.ConsumeRemainingBytes<uint8_t>()};
  static const auto* const valid = new std::vector(ValidOperations());
  const v1::Operation& operation = *pick(*valid);
  if (input.ConsumeBool()) {
    return {FindMethod(operation.request_case()),
            Edited(AsBytes(RequestOf(operation).SerializeAsString()), input)};
  }
  v1::BatchRequest batch = test::Repeat(operation, 1);
  *batch.add_operations() = *pick(*valid);
  return {FindMethod("Batch"),
          Edited(AsBytes(batch.SerializeAsString()), input)};
}

void FuzzRequest(FuzzedDataProvider& input) {
  const auto [method, bytes] = SomeCall(input);
  v1::BatchRequest request;
  if (const absl::Status decoded = DecodeRequest(*method, bytes, request);
      !decoded.ok()) {
    return Require(ReasonOf(decoded) != Reason::kUnspecified);
  }
  // A legal Batch can take seconds.
  while (request.operations_size() > 8)
    request.mutable_operations()->RemoveLast();
  const v1::BatchResponse response = Answer(request);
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
