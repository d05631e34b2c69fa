// What a bearer token costs: in the checker alone, and on a real server beside
// a flood of forged ones.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "benchmarks/service/bench.h"
#include "service/policy/policy_file.h"
#include "service/tokens/token_checker.h"
#include "tests/service/support/operations.h"
#include "tests/service/support/token_issuer.h"

namespace isokex::test {
namespace {

constexpr std::string_view kPolicy =
    R"({"callers": [{"name": "a", "subjects": ["pod"]}]})";

// The padding makes it as long as the token of a Kubernetes pod.
std::string HeaderOfNewToken(const TokenIssuer& issuer) {
  static std::atomic<int> serial = 0;
  return "Bearer " +
         issuer.Sign(Claims("pod", absl::StrCat(R"(,"jti":")", ++serial,
                                                std::string(500, 'x'), "\"")));
}

void MeasureChecker(const char* algorithm, const TokenIssuer& issuer) {
  TokenChecker checker({kIssuer, kAudience});
  const auto verifier =
      TokenVerifier::Create(Jwks(issuer.Jwk()), checker.rules()).value();
  const CallerDirectory directory = ParsePolicyFile(kPolicy).value();
  std::vector<std::string> headers(100);
  for (std::string& header : headers) header = HeaderOfNewToken(issuer);
  const auto micros_for_each = [&] {
    return 1e6 / headers.size() * SecondsOf([&] {
             for (const std::string& header : headers) {
               if (!checker.Check(header, 1, directory, absl::Now()).caller)
                 std::abort();
             }
           });
  };
  std::vector<double> first, repeated;
  for (int round = 0; round < 21; ++round) {
    checker.SetVerifier(verifier);
    first.push_back(micros_for_each());
    repeated.push_back(micros_for_each());
  }
  absl::PrintF(
      "%s, %d bytes: %.0f us at first, and %.1f us when repeated, which is "
      "%.0f times less\n",
      algorithm, headers.front().size(), Median(first), Median(repeated),
      Median(first) / Median(repeated));
}

// A stranger keeps 256 calls open, with the headers that `header_of` gives.
void BesideStranger(const char* name, const TokenIssuer& issuer,
                    const std::function<std::string(int)>& header_of) {
  const ScratchFolder folder;
  Bench bench({"--policy=" + folder.Write("policy", kPolicy),
               "--token_keys=" + folder.Write("jwks", Jwks(issuer.Jwk())),
               absl::StrCat("--token_issuer=", kIssuer),
               absl::StrCat("--token_audience=", kAudience)});
  const v1::Operation generate = Generate(kXWing);
  std::atomic<int> sent = 0;
  const std::jthread stranger([&](const std::stop_token& stop) {
    Client client(bench.server().address());
    std::vector<std::unique_ptr<PendingCall>> calls(256);
    while (!stop.stop_requested()) {
      auto& call = calls[++sent % calls.size()];
      if (call != nullptr) call->Wait().IgnoreError();
      call = client.Start(generate,
                          {.headers = {{"authorization", header_of(sent)}}});
    }
  });
  absl::SleepFor(absl::Seconds(1));
  constexpr int kCalls = 100;
  const int sent_before = sent;
  std::vector<double> seconds;
  int refused = 0;
  const double all = SecondsOf([&] {
    for (int i = 0; i < kCalls; ++i) {
      const CallOptions options = {
          .headers = {{"authorization", HeaderOfNewToken(issuer)}}};
      seconds.push_back(SecondsOf([&] {
        if (bench.client().Run(generate, options).has_failure()) ++refused;
      }));
      absl::SleepFor(absl::Milliseconds(10));
    }
  });
  absl::PrintF(
      "beside %.0f calls a second with %s: %d of %d new tokens refused, median "
      "%.1f ms, at most %.1f ms\n",
      (sent - sent_before) / all, name, refused, kCalls, Median(seconds) * 1e3,
      std::ranges::max(seconds) * 1e3);
}

void Measure() {
  const TokenIssuer issuer("ec");
  MeasureChecker("RS256", TokenIssuer("rsa", 2048));
  MeasureChecker("ES256", issuer);
  const std::string model = HeaderOfNewToken(issuer);
  BesideStranger("one forged token", issuer,
                 [&](int) { return Forged(model, 0); });
  BesideStranger("a new forged token each", issuer,
                 [&](int number) { return Forged(model, number); });
}

}  // namespace
}  // namespace isokex::test

int main() { isokex::test::Measure(); }
