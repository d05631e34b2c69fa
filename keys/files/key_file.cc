#include "keys/files/key_file.h"

#include <algorithm>
#include <string>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "keys/files/age.h"
#include "keys/files/der.h"
#include "keys/files/pem.h"
#include "keys/files/text.h"

namespace isokex {
namespace {

absl::StatusOr<std::vector<NamedKey>> ReadContainer(ByteView content) {
  // DER is also found in hex and in base64.
  const auto is_der = [](ByteView bytes) {
    return !absl::IsNotFound(ReadDer(bytes).status());
  };
  if (const auto der = DecodeBareKey(content, {is_der}); der.ok()) {
    ABSL_ASSIGN_OR_RETURN(NamedKey key, ReadDer(*der));
    return std::vector{std::move(key)};
  }
  const SecretBytes text = AsLooseText(AsString(content));
  ABSL_ASSIGN_OR_RETURN(auto keys, ReadPemKeys(AsString(text)));
  if (!keys.empty()) return keys;
  return ReadAgeKeys(AsString(text));
}

std::string Found(const NamedKey& key) {
  return absl::StrCat("found a ", HalfName(key.half), " of ",
                      FindSuite(key.suite)->name);
}

}  // namespace

absl::StatusOr<KeyFile> KeyFile::Parse(ByteView content) {
  ABSL_ASSIGN_OR_RETURN(auto keys, ReadContainer(content));
  std::ranges::sort(keys, {}, &NamedKey::half);
  const bool is_pair = keys.size() == 2 && keys[0].suite == keys[1].suite &&
                       keys[0].half != keys[1].half;
  if (keys.size() > 1 && !is_pair)
    return BadInput("found ", keys.size(), " keys; give each its own file");
  return KeyFile(content, std::move(keys));
}

const SuiteInfo* KeyFile::suite() const {
  return keys_.empty() ? nullptr : FindSuite(keys_.back().suite);
}

std::optional<KeyHalf> KeyFile::half() const {
  return keys_.empty() ? std::nullopt : std::optional(keys_.back().half);
}

absl::StatusOr<SecretBytes> KeyFile::Key(const SuiteInfo& suite, KeyHalf half,
                                         const ExpectedKey& expected) const {
  if (keys_.empty()) return Bare(expected);
  const NamedKey& key = half == KeyHalf::kPublic ? keys_.front() : keys_.back();
  if (key.suite != suite.suite)
    return BadInput(Found(key), "; expected one of ", suite.name);
  if (key.half != half) {
    return BadInput(
        Found(key), "; expected a ", HalfName(half),
        half == KeyHalf::kPublic ? ", which 'isokex public-key' makes" : "");
  }
  if (expected.fits(key.bytes)) return key.bytes;
  return Refusal(
      half == KeyHalf::kPublic ? Reason::kWrongLength : Reason::kBadPrivateKey,
      absl::StrCat(Found(key), " with ", key.bytes.size(), " bytes; expected ",
                   expected.description));
}

absl::StatusOr<SecretBytes> KeyFile::Bare(const ExpectedKey& expected) const {
  if (keys_.empty()) return DecodeBareKey(content_, expected);
  return BadInput(Found(keys_.back()), "; expected ", expected.description);
}

}  // namespace isokex
