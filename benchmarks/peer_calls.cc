#include "benchmarks/peer_calls.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace isokex {
namespace {

std::string_view KemFunction(Operation operation) {
  return operation == Operation::kGenerateKeyPair ? "crypto_kem_keypair"
         : operation == Operation::kEncapsulate   ? "crypto_kem_enc"
                                                  : "crypto_kem_dec";
}

void CallMicrosoft(PeerFunction function, const Request& request,
                   PeerBuffers& out) {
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

PeerCall MicrosoftsCall(const Workload& workload) {
  const Request& shape = workload.shape;
  const SuiteInfo& suite = *FindSuite(shape.suite);
  // It knows only the final versions.
  if (!suite.name.starts_with("SI") || suite.name.ends_with("2016") ||
      suite.name.ends_with("ROUND1")) {
    return nullptr;
  }
  const std::string_view prime = suite.name.substr(6, 3);
  const bool compressed = suite.name.ends_with("COMPRESSED");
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
  const PeerFunction function = FindPeerFunction(
      absl::StrCat("microsoft_p", prime, compressed ? "_compressed" : ""),
      name);
  if (function == nullptr) return nullptr;
  const bool is_comparable =
      shape.operation == Operation::kComputeSharedSecret ||
      shape.operation == Operation::kDecapsulate;
  return [function, out = std::make_shared<PeerBuffers>(),
          size = is_comparable ? suite.shared_secret_bytes
                               : 0](const Request& request) {
    CallMicrosoft(function, request, *out);
    return ByteView(out->secret, size);
  };
}

PeerCall HighctidhsCall(const SuiteInfo& suite) {
  const std::string name =
      absl::StrCat("highctidh_", suite.name.substr(suite.name.find('_') + 1));
  const PeerFunction act = FindPeerFunction(name, name + "_csidh");
  if (act == nullptr) return nullptr;
  return [act, data = std::make_shared<PeerBuffers>(),
          size = suite.shared_secret_bytes](const Request& request) {
    std::fill_n(data->public_key, size, 0);
    std::ranges::copy(request.public_key, data->public_key);
    act(data->secret, data->public_key, request.private_key.data());
    return ByteView(data->secret, size);
  };
}

void CheckSameResult(std::string_view name, const PeerCall& call,
                     const Request& request) {
  const ByteView theirs = call(request);
  if (theirs.empty()) return;
  Engine engine = *Engine::Create();
  const Response ours = MustRun(engine, request);
  if (std::ranges::equal(theirs, ours.public_key.empty()
                                     ? ByteView(ours.shared_secret)
                                     : ours.public_key)) {
    return;
  }
  std::fputs(absl::StrCat(name, ": the peer gives another result\n").c_str(),
             stderr);
  std::abort();
}

}  // namespace isokex
