#include "benchmarks/standard_timings.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "benchmarks/aws_lc_peer.h"
#include "benchmarks/peer_calls.h"
#include "benchmarks/timings.h"
#include "benchmarks/workload.h"
#include "core/suite.h"

namespace isokex {
namespace {

constexpr size_t kBatchOfOneKey = 32;

// This does a request's work, and returns its secret.
using Peer = std::function<ByteView(const Request&)>;

std::vector<Workload> StandardWorkloads() {
  std::vector<Workload> all;
  for (const Suite suite :
       {Suite::kXWing, Suite::kMlKem768, Suite::kMlKem1024, Suite::kX25519}) {
    const auto add = [&](std::string_view name, Operation operation) {
      all.push_back({absl::StrCat(FindSuite(suite)->name, "/", name),
                     {operation, suite}});
    };
    add("keygen", Operation::kGenerateKeyPair);
    if (suite == Suite::kX25519) {
      add("secret", Operation::kComputeSharedSecret);
    } else {
      add("encapsulate", Operation::kEncapsulate);
      add("decapsulate", Operation::kDecapsulate);
    }
  }
  return all;
}

bool TakesPrivateKey(const Workload& workload) {
  return workload.shape.operation == Operation::kDecapsulate ||
         workload.shape.operation == Operation::kComputeSharedSecret;
}

// These calls are so short that all of the keys are timed together, or the
// clock's own cost would bring the ratios closer to 1.
void AddOurs(const Workload& workload, const std::string& label,
             Backend backend, size_t together, bool one_key) {
  const size_t count = std::max(kKeys, together);
  AddTiming(absl::StrCat(workload.name, "/", label), 1, count, [=]() -> Work {
    const auto engine = std::make_shared<Engine>(*Engine::Create({backend}));
    std::vector<Request> requests = RequestsOf(workload);
    if (one_key) requests.assign(count, Request(requests.front()));
    MustRun(*engine, requests);
    return [=](size_t /*unit*/) {
      std::vector<Response> responses(together);
      for (size_t i = 0; i < count; i += together)
        engine->Run(std::span(requests).subspan(i, together), responses);
    };
  });
}

void AddPeer(const Workload& workload, const std::string& label,
             const Peer& peer) {
  AddTiming(absl::StrCat(workload.name, "/", label), 1, kKeys, [=]() -> Work {
    const std::vector<Request>& requests = RequestsOf(workload);
    Engine engine = *Engine::Create();
    const SecretBytes ours = MustRun(engine, requests[0]).shared_secret;
    // A peer that got another answer would not be doing the same work.
    if (!std::ranges::equal(peer(requests[0]), ours) &&
        TakesPrivateKey(workload)) {
      std::fprintf(stderr, "%s: %s gives another secret\n",
                   workload.name.c_str(), label.c_str());
      std::abort();
    }
    return [peer, &requests](size_t /*unit*/) {
      for (const Request& request : requests) peer(request);
    };
  });
}

// tests/interop/circl_peer has these functions.
void AddCircl(const Workload& workload, const std::string& label,
              const std::string& name) {
  using Function = void (*)(const void* private_key, const void* public_key,
                            const void* ciphertext, void* secret);
  const auto function = reinterpret_cast<Function>(FindPeer("circl", name));
  if (function == nullptr) return;
  AddPeer(workload, label, [function](const Request& request) {
    static uint8_t secret[32];
    function(request.private_key.data(), request.public_key.data(),
             request.ciphertext.data(), secret);
    return ByteView(secret);
  });
}

void PrintRow(const std::string& work, const std::string& ours) {
  const std::optional<double> micros = Micros(absl::StrCat(work, "/", ours));
  if (!micros) return;
  std::string row = absl::StrFormat("| %s/%s | %.1f |", work, ours, *micros);
  for (const char* peer : {"aws_lc", "circl", "circl_expanded"}) {
    const std::optional<double> theirs = Micros(absl::StrCat(work, "/", peer));
    row += theirs ? absl::StrFormat(" %.2f |", *theirs / *micros) : " |";
  }
  std::puts(row.c_str());
}

}  // namespace

void AddStandardTimings() {
  for (const Workload& workload : StandardWorkloads()) {
    // No back end has a part in a single call.
    AddOurs(workload, "one_call", Backend::kAuto, 1, /*one_key=*/false);
    for (const Backend backend : AvailableBackends()) {
      const std::string name(BackendName(backend));
      AddOurs(workload, "batch_" + name, backend, kKeys, /*one_key=*/false);
      if (TakesPrivateKey(workload))
        AddOurs(workload, "one_key_" + name, backend, kBatchOfOneKey,
                /*one_key=*/true);
    }
    AddPeer(workload, "aws_lc", RunOnAwsLc);
    if (workload.shape.suite != Suite::kXWing) continue;
    const std::string function(OperationName(workload.shape.operation));
    AddCircl(workload, "circl", function);
    AddCircl(workload, "circl_expanded", function + "WithExpandedKey");
  }
}

void PrintStandardRatios() {
  std::puts(
      "\n| standard suites | us | speed over AWS-LC | over CIRCL | over CIRCL "
      "with its key expanded |\n|---|---|---|---|---|");
  for (const Workload& workload : StandardWorkloads()) {
    PrintRow(workload.name, "one_call");
    for (const char* kind : {"batch_", "one_key_"}) {
      for (const Backend backend : AvailableBackends())
        PrintRow(workload.name, absl::StrCat(kind, BackendName(backend)));
    }
  }
}

}  // namespace isokex
