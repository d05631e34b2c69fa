#include "core/schemes/self_test.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/base/words.h"
#include "core/base/workspace.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/parameter_set.h"

namespace isokex {

bool GivesKnownAnswer(const Arithmetic& arithmetic, const ParameterSet& set,
                      Workspace& workspace) {
  // The low words of the j-invariant of Alice's curve, for k = 3^100.
  struct Answer {
    int e2;
    uint64_t re, im;
  };
  constexpr Answer kAnswers[] = {
      {216, 0x21114a0ec510c98d, 0x38b403b1229c97ec},
      {250, 0x68ace98853b32641, 0x05264eb3ac4a626d},
      {305, 0x0d5d1f8c53e165e5, 0xac755f8e8206b108},
      {372, 0x56108cf6151e415f, 0xc51d589ff2ec2095},
  };
  const Answer& answer = *std::ranges::find(kAnswers, set.e2, &Answer::e2);

  const Lane start = {.secret = PowerOf<6>(3, 100),
                      .key = {.x = set.Basis(2), .a = {{set.start_a}, {}}}};
  std::vector<Lane> lanes(arithmetic.lanes(), start);
  std::vector<Lane*> pointers;
  pointers.reserve(lanes.size());
  for (Lane& lane : lanes) pointers.push_back(&lane);
  arithmetic.Agree({set, 2, workspace}, pointers);
  workspace.Release();
  return std::ranges::all_of(lanes, [&](const Lane& lane) {
    return lane.value.re[0] == answer.re && lane.value.im[0] == answer.im;
  });
}

}  // namespace isokex
