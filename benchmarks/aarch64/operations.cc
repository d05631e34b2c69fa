// Usage: operations [KEYS]
//
// Counts the instructions of whole operations, beside Microsoft's library and
// highctidh. Each count is a mean over the keys, since CTIDH's is random.

#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "benchmarks/peer_calls.h"
#include "benchmarks/workload.h"
#include "core/suite.h"
#include "tests/aarch64/tracing.h"

namespace isokex {
namespace {

void Compare(const std::string& name, std::span<const Request> requests,
             const PeerCall& peer) {
  Engine engine = *Engine::Create({Backend::kArm64});
  MustRun(engine, requests[0]);  // This builds its tables.
  CheckSameResult(name, peer, requests[0]);
  double ours = 0, theirs = 0;
  for (const Request& request : requests) {
    ours += static_cast<double>(
        TraceOf([&] { MustRun(engine, request); }).instructions);
    theirs += static_cast<double>(TraceOf([&] { peer(request); }).instructions);
  }
  const double millions = 1e6 * static_cast<double>(requests.size());
  absl::PrintF("%-36s %9.1f %9.1f %6.2f\n", name, ours / millions,
               theirs / millions, ours / theirs);
  std::fflush(stdout);
}

void CompareCtidh(const SuiteInfo& suite, size_t keys) {
  const PeerCall peer = HighctidhsCall(suite);
  if (peer == nullptr) return;
  Engine engine = *Engine::Create();
  const auto pairs =
      MustRun(engine, std::vector(keys, Request{.suite = suite.suite}));
  std::vector<Request> requests;
  requests.reserve(keys);
  for (const Response& pair : pairs) {
    requests.push_back({.operation = Operation::kDerivePublicKey,
                        .suite = suite.suite,
                        .private_key = pair.private_key});
  }
  Compare(absl::StrCat(suite.name, "/keygen"), requests, peer);
  for (size_t i = 0; i < keys; ++i) {
    requests[i].operation = Operation::kComputeSharedSecret;
    requests[i].public_key = pairs[(i + 1) % keys].public_key;
  }
  Compare(absl::StrCat(suite.name, "/validated_secret"), requests, peer);
}

void CompareAll(size_t keys) {
  absl::PrintF("%-36s %9s %9s %6s\n", "millions of instructions", "isokex",
               "peer", "ratio");
  for (const Workload& workload : AllWorkloads()) {
    // These take the same steps for every key.
    if (const PeerCall peer = MicrosoftsCall(workload))
      Compare(workload.name, std::span(RequestsOf(workload)).first(1), peer);
  }
  for (const SuiteInfo& suite : AllSuites()) {
    if (suite.name.starts_with("CTIDH")) CompareCtidh(suite, keys);
  }
}

}  // namespace
}  // namespace isokex

int main(int argc, char** argv) {
  size_t keys = 8;
  if (argc > 1 && (!absl::SimpleAtoi(argv[1], &keys) || keys < 1)) {
    std::fputs("usage: operations [KEYS]\n", stderr);
    return 2;
  }
  isokex::CompareAll(keys);
}
