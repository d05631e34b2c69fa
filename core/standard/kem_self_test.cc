#include "core/standard/kem_self_test.h"

#include <cstdint>
#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/escaping.h"

namespace isokex {
namespace {

class CountingBytes final : public RandomSource {
 public:
  absl::Status Fill(MutableByteView out) override {
    for (uint8_t& byte : out) byte = next_++;
    return absl::OkStatus();
  }

 private:
  uint8_t next_ = 0;
};

absl::StatusOr<bool> GivesSecret(const Scheme& kem, std::string_view secret_hex,
                                 const Resources& given) {
  CountingBytes counting;
  const Resources resources = {given.backend, given.in_lanes, given.dlog,
                               given.workspace, counting};
  Request request;
  Response response;
  const PassCall call = {request, response};
  const Pass pass(resources, {&call, 1});
  kem.GenerateKeyPair(pass);
  request.private_key = response.private_key;
  request.public_key = response.public_key;
  As<KeyEncapsulation>(kem)->Encapsulate(pass);
  const SecretBytes sent = std::exchange(response.shared_secret, {});
  request.ciphertext = response.ciphertext;
  As<KeyEncapsulation>(kem)->Decapsulate(pass);
  ABSL_RETURN_IF_ERROR(response.status);
  return response.shared_secret == sent &&
         absl::BytesToHexString(AsString(sent)).starts_with(secret_hex);
}

}  // namespace

KnownAnswer KemKnownAnswer(std::string_view subject, const Scheme& kem,
                           std::string_view secret_hex) {
  return {subject, [&kem, secret_hex](const Resources& resources) {
            return GivesSecret(kem, secret_hex, resources);
          }};
}

}  // namespace isokex
