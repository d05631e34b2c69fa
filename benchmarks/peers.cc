#include "benchmarks/peers.h"

#include <memory>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "benchmarks/peer_calls.h"
#include "benchmarks/timings.h"
#include "benchmarks/workload.h"
#include "core/suite.h"

namespace isokex {
namespace {

void AddMicrosoft(const Workload& workload) {
  const PeerCall call = MicrosoftsCall(workload);
  if (call == nullptr) return;
  AddTiming(workload.name + "/microsoft", kKeys, kKeys, [=]() -> Work {
    const auto& requests = RequestsOf(workload);
    CheckSameResult(workload.name, call, requests[0]);
    return [call, &requests](size_t unit) { call(requests[unit]); };
  });
}

// It takes only keys of its own making, `lanes` at a time.
void AddAvxsike(const Workload& workload, const std::string& prime,
                const std::string& variant, size_t lanes) {
  const std::string library = absl::StrCat(variant, "_p", prime);
  const PeerFunction generate = FindPeerFunction(library, "crypto_kem_keypair");
  if (generate == nullptr) return;
  // The low-latency variant has a faster encapsulation under another name.
  const PeerFunction encapsulate = FindPeerFunction(
      library, lanes == 1 ? "crypto_kem_enc_opt" : "crypto_kem_enc");
  const PeerFunction decapsulate = FindPeerFunction(library, "crypto_kem_dec");
  AddTiming(absl::StrCat(workload.name, "/", variant), kKeys / lanes, kKeys,
            [=]() -> Work {
              const auto data = std::make_shared<PeerBuffers>();
              generate(data->public_key, data->private_key, nullptr);
              encapsulate(data->ciphertext, data->secret, data->public_key);
              return [=](size_t /*unit*/) {
                switch (workload.shape.operation) {
                  case Operation::kGenerateKeyPair:
                    return generate(data->public_key, data->private_key,
                                    nullptr);
                  case Operation::kEncapsulate:
                    return encapsulate(data->ciphertext, data->secret,
                                       data->public_key);
                  default:
                    return decapsulate(data->secret, data->ciphertext,
                                       data->private_key);
                }
              };
            });
}

}  // namespace

void AddPeerTimings(const Workload& workload) {
  const std::string_view suite = FindSuite(workload.shape.suite)->name;
  // The peers know only the final versions.
  if (!suite.starts_with("SI") || suite.ends_with("2016") ||
      suite.ends_with("ROUND1")) {
    return;
  }
  const std::string prime(suite.substr(6, 3));
  const bool compressed = suite.ends_with("COMPRESSED");
  AddMicrosoft(workload);
  if (suite.starts_with("SIKE") && !compressed &&
      AvailableBackends().back() == Backend::kAvx512Ifma) {
    AddAvxsike(workload, prime, "avxsike_ht", kMaxLanes);
    AddAvxsike(workload, prime, "avxsike_ll", 1);
  }
}

}  // namespace isokex
