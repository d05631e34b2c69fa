// Key files, as the command line reads them.

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "core/suite.h"
#include "keys/files/bare_key.h"
#include "keys/files/der.h"
#include "keys/files/key_file.h"
#include "keys/files/pem.h"
#include "tests/fuzz/fuzzing.h"

namespace isokex {
namespace {

bool LooksLikeHex(std::string_view text) {
  if (absl::StartsWithIgnoreCase(text, "0x")) text.remove_prefix(2);
  return std::ranges::all_of(text, absl::ascii_isxdigit);
}

void Fuzz(FuzzedDataProvider input) {
  const auto size = input.ConsumeIntegralInRange<size_t>(16, 64);
  const ExpectedKey expected = OfLengths({size});
  std::string key = input.ConsumeBytesAsString(size);
  key.resize(size);
  const std::string base64 = absl::Base64Escape(key);
  for (const std::string& text :
       {absl::BytesToHexString(key), base64 + "\r\n"}) {
    const auto exact = DecodeBareKey(AsBytes(text), expected);
    // Base64 that could be truncated hex may be refused, but never misread.
    Require(exact.ok() ? AsString(*exact) == key
                       : text.ends_with('\n') && LooksLikeHex(base64));
    const auto edited = DecodeBareKey(Edited(AsBytes(text), input), expected);
    Require(!edited.ok() || edited->size() == size);
  }
  for (const Suite suite : {Suite::kXWing, Suite::kX25519}) {
    const NamedKey named = {suite, KeyHalf::kPrivate, SecretBytes(32, 7)};
    for (const SecretBytes& container : {*WritePem(named), *WriteDer(named)}) {
      const auto file = KeyFile::Parse(Edited(container, input));
      if (!file.ok()) continue;
      const auto inside =
          file->Key(*FindSuite(suite), named.half, OfLengths({32}));
      Require(!inside.ok() || inside->size() == 32);
    }
  }
  const auto anything =
      DecodeBareKey(input.ConsumeRemainingBytes<uint8_t>(), expected);
  Require(!anything.ok() || anything->size() == size);
}

}  // namespace
}  // namespace isokex

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  isokex::Fuzz({data, size});
  return 0;
}
