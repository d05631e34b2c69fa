#include "cli/keys/key_checks.h"

#include <algorithm>
#include <utility>

#include "absl/status/status_macros.h"
#include "core/engine/catalog.h"
#include "core/engine/executor.h"
#include "core/scheme/scheme.h"

namespace isokex::cli {
namespace {

// Hands out the given bytes, in order.
class Replay final : public RandomSource {
 public:
  explicit Replay(ByteView bytes) : left_(bytes) {}

  absl::Status Fill(MutableByteView out) override {
    if (out.size() > left_.size())
      return absl::InternalError("the key cannot be made again");
    std::ranges::copy(left_.first(out.size()), out.begin());
    left_ = left_.subspan(out.size());
    return absl::OkStatus();
  }

 private:
  ByteView left_;
};

}  // namespace

absl::Status VerifyPrivateKey(const Party& party, ByteView key) {
  const Suite suite = party.suite->suite;
  // Only a KEM's private key can hold its public key.
  if (party.suite->kind != Kind::kKem)
    return CheckPrivateKey(suite, party.sizes->role, key);
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  return engine
      .Run({.operation = Operation::kDerivePublicKey,
            .suite = suite,
            .private_key = key})
      .status;
}

absl::StatusOr<SecretBytes> WholePrivateKey(const Party& party, ByteView key) {
  if (party.suite->kind != Kind::kKem || key.size() >= party.sizes->private_key)
    return SecretBytes(key.begin(), key.end());
  // Such a key is just what generating it drew.
  Replay drawn(key);
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  Response pair = engine.Run({.suite = party.suite->suite}, drawn);
  ABSL_RETURN_IF_ERROR(pair.status);
  return std::move(pair.private_key);
}

absl::Status VerifyCiphertext(const SuiteInfo& suite, ByteView ciphertext) {
  const auto* audit = As<CiphertextAudit>(*FindScheme(suite.suite));
  if (audit == nullptr) return absl::OkStatus();
  ABSL_ASSIGN_OR_RETURN(auto executor, Executor::Create());
  const Resources resources = executor.resources();
  const Request request = {.suite = suite.suite, .ciphertext = ciphertext};
  Response response;
  const PassCall call = {request, response};
  audit->ValidateCiphertext(Pass(resources, {&call, 1}));
  return response.status;
}

}  // namespace isokex::cli
