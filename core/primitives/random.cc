#include "core/base/random.h"

#include <openssl/rand.h>

#include "absl/status/status.h"
#include "core/base/bytes.h"
#include "core/primitives/library_status.h"

namespace isokex {
namespace {

// Each thread has a generator of its own. The kernel seeds it, and does so
// again after a fork.
class AwsLcRandom final : public RandomSource {
 public:
  absl::Status Fill(MutableByteView out) override {
    return aws_lc::Require(RAND_bytes(out.data(), out.size()) == 1,
                           "draw random bytes");
  }
};

}  // namespace

RandomSource& SystemRandom() {
  static auto* const random = new AwsLcRandom;
  return *random;
}

}  // namespace isokex
