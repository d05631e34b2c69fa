// How requests share lanes, on the emulated back ends, which run on any CPU.

#include <algorithm>
#include <span>
#include <vector>

#include "core/sidh/selection.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"
#include "tests/core/support/runner.h"

namespace isokex {
namespace {

constexpr Suite kSuite = Suite::kSidhP434;
constexpr size_t kBreakEven = 3;

// On validation, as the cheapest operation.
class LanesTest : public testing::TestWithParam<Runner> {
 protected:
  LanesTest() {
    SeededRandom random(1);
    for (Response& key : keys_) {
      key = engine_.Run(Generate(kSuite, Role::kAlice), random);
      requests_.push_back(Validate(kSuite, Role::kAlice, key.public_key));
    }
  }

  RunStats ExpectAnswersAsAlone(std::span<const Request> requests) {
    const auto select = [](Backend backend, const sidh::ParameterSet& set) {
      return sidh::Selection{sidh::SelectArithmetic(backend, set).single,
                             GetParam().arithmetic(set), kBreakEven};
    };
    std::vector<Response> responses(requests.size());
    const RunStats stats = RunOn(select, requests, responses);
    for (size_t i = 0; i < requests.size(); ++i) {
      const Response alone = engine_.Run(requests[i]);
      EXPECT_EQ(responses[i].status, alone.status) << i;
      EXPECT_EQ(responses[i].j_invariant, alone.j_invariant) << i;
    }
    return stats;
  }

  Engine engine_ = *Engine::Create();
  std::vector<Response> keys_{17};
  std::vector<Request> requests_;
};

TEST_P(LanesTest, AnswersEveryCountFromOneToSeventeen) {
  for (size_t count = 1; count <= requests_.size(); ++count) {
    const RunStats stats =
        ExpectAnswersAsAlone(std::span(requests_).first(count));
    const size_t rest = count % kMaxLanes;
    EXPECT_EQ(stats.singles, rest < kBreakEven ? rest : 0);
    EXPECT_EQ(stats.lanes_used, count - stats.singles);
  }
}

TEST_P(LanesTest, ABadKeyInAnyLaneLeavesTheOthersAlone) {
  for (size_t lane = 0; lane < kMaxLanes; ++lane) {
    // A zero coordinate has no inverse, and a changed one gives another curve.
    Bytes bad = keys_[lane].public_key;
    if (lane % 2 == 0)
      std::fill_n(bad.begin(), bad.size() / 3, 0);
    else
      bad[0] ^= 1;
    std::vector<Request> requests(requests_.begin(),
                                  requests_.begin() + kMaxLanes);
    requests[lane].public_key = bad;
    EXPECT_EQ(Verdict(engine_.Run(requests[lane])),
              lane % 2 == 0 ? "DEGENERATE_CURVE" : "NOT_SUPERSINGULAR");
    EXPECT_EQ(ExpectAnswersAsAlone(requests).lane_passes, 1);
  }
}

INSTANTIATE_TEST_SUITE_P(, LanesTest, testing::Values(EmulatedLanes()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace isokex
