// Reads bare keys, and containers of every kind, after random edits.

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "core/suite.h"
#include "keys/files/bare_key.h"
#include "keys/files/key_file.h"
#include "keys/files/key_format.h"
#include "tests/fuzz/fuzzing.h"

namespace isokex {
namespace {

bool LooksLikeHex(std::string_view text) {
  if (absl::StartsWithIgnoreCase(text, "0x")) text.remove_prefix(2);
  return std::ranges::all_of(text, absl::ascii_isxdigit);
}

std::vector<SecretBytes> Containers() {
  const SecretBytes seed(32, 7);
  std::vector<SecretBytes> all;
  for (const Suite suite : {Suite::kXWing, Suite::kX25519}) {
    for (const KeyFormat format :
         {KeyFormat::kPem, KeyFormat::kDer, KeyFormat::kAge}) {
      all.push_back(*FormatKey({suite, KeyHalf::kPrivate, seed}, format));
    }
  }
  all.push_back(
      *FormatKey({Suite::kX25519, KeyHalf::kPublic, seed}, KeyFormat::kDer));
  all.push_back(*FormatKey(
      {Suite::kSidhP434, KeyHalf::kPrivate, SecretBytes(27, 7), Role::kAlice},
      KeyFormat::kPem));
  all.push_back(FormatBytes(all.back(), KeyFormat::kBase64));
  const std::string jwk = R"({"kty":"OKP","crv":"X25519","x":")" +
                          absl::WebSafeBase64Escape(AsString(seed)) + "\"}";
  all.emplace_back(jwk.begin(), jwk.end());
  return all;
}

// Whatever is read from an edited container must survive being written again.
void FuzzContainer(FuzzedDataProvider& input) {
  static const auto* const containers = new std::vector(Containers());
  const auto which =
      input.ConsumeIntegralInRange<size_t>(0, containers->size() - 1);
  const auto file = KeyFile::Parse(Edited((*containers)[which], input));
  if (!file.ok()) return;
  const auto key = file->Load({});
  if (!key.ok()) return;
  const auto again = KeyFile::Parse(*FormatKey(*key, KeyFormat::kPem));
  Require(again.ok() && again->named() != nullptr && *again->named() == *key);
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
  FuzzContainer(input);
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
