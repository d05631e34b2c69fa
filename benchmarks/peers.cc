#include "benchmarks/peers.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "benchmarks/timings.h"
#include "benchmarks/workload.h"
#include "core/suite.h"

namespace isokex {
namespace {

// Every function of theirs takes two or three byte strings.
using Function = void (*)(const void*, const void*, const void*);

// Enough for eight of anything.
struct Buffers {
  alignas(64) uint8_t public_key[8192], private_key[8192],
      ciphertext[8192], secret[8192];
};

Function Find(const std::string& library, const std::string& name) {
  return reinterpret_cast<Function>(FindPeer(library, name));
}

std::string_view KemFunction(Operation operation) {
  return operation == Operation::kGenerateKeyPair ? "crypto_kem_keypair"
         : operation == Operation::kEncapsulate   ? "crypto_kem_enc"
                                                  : "crypto_kem_dec";
}

void CallMicrosoft(Function function, const Request& request, Buffers& out) {
  switch (request.operation) {
    case Operation::kDerivePublicKey:
      return function(request.private_key.data(), out.public_key, nullptr);
    case Operation::kComputeSharedSecret:
      return function(request.private_key.data(), request.public_key.data(),
                      out.secret);
    case Operation::kGenerateKeyPair:
      return function(out.public_key, out.private_key, nullptr);
    case Operation::kEncapsulate:
      return function(out.ciphertext, out.secret, request.public_key.data());
    default:
      return function(out.secret, request.ciphertext.data(),
                      request.private_key.data());
  }
}

// A peer that got another answer would not be doing the same work.
void CheckSameSecret(const Workload& workload, const Buffers& theirs) {
  const Operation operation = workload.shape.operation;
  if (operation != Operation::kComputeSharedSecret &&
      operation != Operation::kDecapsulate)
    return;
  Engine engine = *Engine::Create();
  const SecretBytes ours =
      MustRun(engine, RequestsOf(workload)[0]).shared_secret;
  if (std::ranges::equal(ours, ByteView(theirs.secret, ours.size()))) return;
  std::fprintf(stderr, "%s: Microsoft's library gives another secret\n",
               workload.name.c_str());
  std::abort();
}

void AddMicrosoft(const Workload& workload, const std::string& prime,
                  bool compressed) {
  const Request& shape = workload.shape;
  std::string name;
  if (shape.role == Role::kUnspecified) {
    name = absl::StrCat(KemFunction(shape.operation), "_SIKEp", prime,
                        compressed ? "_compressed" : "");
  } else if (shape.operation == Operation::kDerivePublicKey ||
             shape.skip_validation) {
    name = absl::StrCat(shape.operation == Operation::kDerivePublicKey
                            ? "EphemeralKeyGeneration_"
                            : "EphemeralSecretAgreement_",
                        shape.role == Role::kAlice ? "A" : "B", "_SIDHp", prime,
                        compressed ? "_Compressed" : "");
  }
  const Function function =
      Find(absl::StrCat("microsoft_p", prime, compressed ? "_compressed" : ""),
           name);
  if (function == nullptr) return;
  AddTiming(workload.name + "/microsoft", kKeys, kKeys, [=]() -> Work {
    const auto out = std::make_shared<Buffers>();
    const auto& requests = RequestsOf(workload);
    CallMicrosoft(function, requests[0], *out);
    CheckSameSecret(workload, *out);
    return [=](size_t unit) { CallMicrosoft(function, requests[unit], *out); };
  });
}

// It takes only keys of its own making, `lanes` at a time.
void AddAvxsike(const Workload& workload, const std::string& prime,
                const std::string& variant, size_t lanes) {
  const std::string library = absl::StrCat(variant, "_p", prime);
  const Function generate = Find(library, "crypto_kem_keypair");
  if (generate == nullptr) return;
  // The low-latency variant has a faster encapsulation under another name.
  const Function encapsulate =
      Find(library, lanes == 1 ? "crypto_kem_enc_opt" : "crypto_kem_enc");
  const Function decapsulate = Find(library, "crypto_kem_dec");
  AddTiming(absl::StrCat(workload.name, "/", variant), kKeys / lanes, kKeys,
            [=]() -> Work {
              const auto data = std::make_shared<Buffers>();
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

void* FindPeer(const std::string& library, const std::string& name) {
  const char* folder = std::getenv("ISOKEX_PEERS");
  if (folder == nullptr) return nullptr;
  const std::string path = absl::StrCat(folder, "/", library, ".so");
  if (!std::filesystem::exists(path)) return nullptr;
  void* handle = dlopen(path.c_str(), RTLD_NOW);
  if (handle == nullptr) {
    std::fprintf(stderr, "%s\n", dlerror());
    std::abort();
  }
  return dlsym(handle, name.c_str());
}

void AddPeerTimings(const Workload& workload) {
  const std::string_view suite = FindSuite(workload.shape.suite)->name;
  // The peers know only the final versions.
  if (!suite.starts_with("SI") || suite.ends_with("2016") ||
      suite.ends_with("ROUND1")) {
    return;
  }
  const std::string prime(suite.substr(6, 3));
  const bool compressed = suite.ends_with("COMPRESSED");
  AddMicrosoft(workload, prime, compressed);
  if (suite.starts_with("SIKE") && !compressed &&
      AvailableBackends().back() == Backend::kAvx512Ifma) {
    AddAvxsike(workload, prime, "avxsike_ht", kMaxLanes);
    AddAvxsike(workload, prime, "avxsike_ll", 1);
  }
}

}  // namespace isokex
