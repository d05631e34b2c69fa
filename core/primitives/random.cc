#include "core/base/random.h"

#include <openssl/rand.h>

#include "absl/status/status.h"
#include "core/base/bytes.h"

namespace isokex {
namespace {

class OpenSslRandom final : public RandomSource {
 public:
  absl::Status Fill(MutableByteView out) override {
    if (RAND_priv_bytes_ex(nullptr, out.data(), out.size(), 0) != 1) {
      return absl::InternalError("the system's random generator failed");
    }
    return absl::OkStatus();
  }
};

}  // namespace

RandomSource& SystemRandom() {
  static auto* const random = new OpenSslRandom;
  return *random;
}

}  // namespace isokex
