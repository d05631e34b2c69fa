// Key files, as the command line reads them.

#include <algorithm>
#include <string>

#include "absl/strings/escaping.h"
#include "cli/key_file.h"
#include "core/suite.h"
#include "tests/fuzz/fuzzing.h"

namespace isokex {
namespace {

void Fuzz(FuzzedDataProvider input) {
  const auto size = input.ConsumeIntegralInRange<size_t>(16, 64);
  const cli::ExpectedKey expected = cli::OfLengths({size});
  const std::string key = input.ConsumeBytesAsString(size);
  for (const std::string& text :
       {absl::BytesToHexString(key), absl::Base64Escape(key) + "\r\n"}) {
    const auto exact = cli::DecodeKeyFile(AsBytes(text), expected);
    Require(key.size() < size || (exact.ok() && AsString(*exact) == key));
    const auto edited =
        cli::DecodeKeyFile(Edited(AsBytes(text), input), expected);
    Require(!edited.ok() || edited->size() == size);
  }
  const auto anything =
      cli::DecodeKeyFile(input.ConsumeRemainingBytes<uint8_t>(), expected);
  Require(!anything.ok() || anything->size() == size);
}

}  // namespace
}  // namespace isokex

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  isokex::Fuzz({data, size});
  return 0;
}
