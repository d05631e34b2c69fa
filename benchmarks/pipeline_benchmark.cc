// Times what operations/ adds to the core: Reencrypt against its two halves,
// and a keyring with 10,000 revocations against one with none.

#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "benchmarks/timings.h"
#include "operations/pipeline.h"

namespace isokex {
namespace {

constexpr Suite kTimedSuites[] = {Suite::kSikeP434, Suite::kXWing,
                                  Suite::kMlKem768, Suite::kX25519};

std::shared_ptr<Pipeline> PipelineRevoking(int count) {
  std::string text = absl::StrCat("key ", std::string(43, 'A'), "=\n");
  for (int i = 0; i < count; ++i)
    absl::StrAppendFormat(&text, "!revoked %04x%060d\n", i * 65536 / count, 0);
  auto pipeline = std::make_shared<Pipeline>();
  pipeline->UseKeyrings(std::make_shared<HeldKeyring>(*Keyring::Parse(text)));
  return pipeline;
}

void Time(const std::string& name, const std::shared_ptr<Pipeline>& pipeline,
          const Request& request) {
  AddTiming(name, 1, kMaxLanes, [=]() -> Work {
    const std::vector<OperationRequest> batch(kMaxLanes,
                                              {request, KeyForm::kRaw});
    return [=, executor =
                   std::make_shared<Executor>(*Executor::Create())](size_t) {
      const auto finished = pipeline->Run(*executor, batch);
      if (!finished.front().response.status.ok()) std::abort();
    };
  });
}

int Main(int argc, char** argv) {
  const auto plain = PipelineRevoking(0);
  const auto revoking = PipelineRevoking(10'000);
  Engine engine = *Engine::Create();
  const Response next = engine.Run({.suite = Suite::kXWing});
  const Bytes plaintext(32);
  Time("Encrypt", plain,
       {.operation = Operation::kEncrypt,
        .suite = Suite::kXWing,
        .public_key = next.public_key,
        .plaintext = plaintext});
  std::vector<Response> kept;  // The requests point into these.
  kept.reserve(2 * std::size(kTimedSuites));
  for (const Suite suite : kTimedSuites) {
    const bool is_sike = suite == Suite::kSikeP434;
    const Response& pair = kept.emplace_back(engine.Run({.suite = suite}));
    const Response& sent = kept.emplace_back(engine.Run(
        {.operation = is_sike ? Operation::kEncapsulate : Operation::kEncrypt,
         .suite = suite,
         .public_key = pair.public_key,
         .plaintext = plaintext}));
    Request request = {
        .operation = is_sike ? Operation::kDecapsulate : Operation::kDecrypt,
        .suite = suite,
        .private_key = pair.private_key,
        .ciphertext = sent.ciphertext,
        .new_suite = Suite::kXWing,
        .new_public_key = next.public_key};
    const std::string name(FindSuite(suite)->name);
    Time(name + "/open", plain, request);
    Time(name + "/open_with_revocations", revoking, request);
    request.operation = Operation::kReencrypt;
    Time(name + "/Reencrypt", plain, request);
  }
  RunTimings(argc, argv);

  std::cout << "\nsuite, Reencrypt's rate over its halves', time with 10,000 "
               "revocations over that with none\n";
  for (const Suite suite : kTimedSuites) {
    const std::string name(FindSuite(suite)->name);
    const auto open = Micros(name + "/open");
    const auto checked = Micros(name + "/open_with_revocations");
    const auto both = Micros(name + "/Reencrypt");
    const auto encrypt = Micros("Encrypt");
    if (!open || !checked || !both || !encrypt) continue;
    std::cout << absl::StrFormat("%s, %.3f, %.3f\n", name,
                                 (*open + *encrypt) / *both, *checked / *open);
  }
  return 0;
}

}  // namespace
}  // namespace isokex

int main(int argc, char** argv) { return isokex::Main(argc, argv); }
