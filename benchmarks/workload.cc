#include "benchmarks/workload.h"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/kat/nist_drbg.h"
#include "core/scheme/pass.h"
#include "core/suite.h"

namespace isokex {
namespace {

Engine& Maker() {
  static auto* const engine = new Engine(*Engine::Create());
  return *engine;
}

const std::vector<Response>& KeyPairs(Suite suite, Role role) {
  static auto* const cache =
      new std::map<std::pair<Suite, Role>, std::vector<Response>>;
  std::vector<Response>& pairs = (*cache)[{suite, role}];
  if (pairs.empty()) {
    pairs.resize(kKeys);
    NistDrbg random(Bytes(NistDrbg::kSeedBytes, static_cast<uint8_t>(role)));
    Maker().Run(std::vector(kKeys, Request{.suite = suite, .role = role}),
                pairs, random);
  }
  return pairs;
}

}  // namespace

std::vector<Response> MustRun(Engine& engine,
                              std::span<const Request> requests) {
  std::vector<Response> responses(requests.size());
  engine.Run(requests, responses);
  for (const Response& response : responses) {
    if (response.status.ok()) continue;
    std::fprintf(stderr, "%s\n", response.status.ToString().c_str());
    std::abort();
  }
  return responses;
}

Response MustRun(Engine& engine, const Request& request) {
  return MustRun(engine, std::span(&request, 1))[0];
}

std::vector<Workload> AllWorkloads() {
  std::vector<Workload> all;
  for (const SuiteInfo& info : AllSuites()) {
    const auto add = [&](std::string_view name, Operation operation, Role role,
                         bool skip_validation = false) {
      all.push_back({absl::StrCat(info.name, "/", name,
                                  role == Role::kAlice ? "_A"
                                  : role == Role::kBob ? "_B"
                                                       : ""),
                     {operation, info.suite, role, {}, skip_validation}});
    };
    // The standard suites and CTIDH have timings of their own.
    if (!info.name.starts_with("SI") && !info.name.starts_with("BIGMONT"))
      continue;
    if (info.kind == Kind::kKem) {
      add("keygen", Operation::kGenerateKeyPair, {});
      add("encapsulate", Operation::kEncapsulate, {}, true);
      add("decapsulate", Operation::kDecapsulate, {});
      continue;
    }
    for (const Role role : {Role::kAlice, Role::kBob}) {
      add("keygen", Operation::kDerivePublicKey, role);
      add("secret", Operation::kComputeSharedSecret, role, true);
      add("validated_secret", Operation::kComputeSharedSecret, role);
      add("validate", Operation::kValidatePublicKey, role);
      if (info.name.ends_with("COMPRESSED")) {
        add("decompress", Operation::kDecompressPublicKey, role);
      } else {
        add("compress", Operation::kCompressPublicKey, role);
      }
    }
  }
  return all;
}

const std::vector<Request>& RequestsOf(const Workload& workload) {
  static auto* const cache = new std::map<std::string, std::vector<Request>>;
  static auto* const ciphertexts = new std::deque<Bytes>;
  std::vector<Request>& requests = (*cache)[workload.name];
  const Request& shape = workload.shape;
  const Role other = OtherRole(shape.role);
  for (size_t i = requests.size(); i < kKeys; ++i) {
    Request& request = requests.emplace_back(shape);
    request.private_key = KeyPairs(shape.suite, shape.role)[i].private_key;
    request.public_key =
        KeyPairs(shape.suite, shape.operation == Operation::kComputeSharedSecret
                                  ? other
                                  : shape.role)[i]
            .public_key;
    if (shape.operation == Operation::kDecapsulate) {
      Request encapsulate = request;
      encapsulate.operation = Operation::kEncapsulate;
      request.ciphertext =
          ciphertexts->emplace_back(MustRun(Maker(), encapsulate).ciphertext);
    }
  }
  return requests;
}

}  // namespace isokex
