#include "keys/files/jwk.h"

#include <algorithm>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/errors.h"
#include "keys/files/key_checks.h"

namespace isokex {
namespace {

// The JSON library copies what it reads to memory that it does not wipe. So
// each word that is long enough to be a key is kept from it, and "@N" stands in
// for the Nth of them.
struct MaskedJson {
  std::string text;
  std::vector<std::string_view> words;
};

MaskedJson MaskLongWords(std::string_view text) {
  constexpr size_t kLongestName = 20;
  MaskedJson masked;
  while (!text.empty()) {
    const auto end = std::ranges::find_if_not(text, [](char c) {
      return absl::ascii_isalnum(c) || absl::StrContains("-_+/=", c);
    });
    const std::string_view word =
        text.substr(0, std::max<size_t>(1, end - text.begin()));
    text.remove_prefix(word.size());
    if (word.size() <= kLongestName) {
      masked.text += word;
    } else {
      absl::StrAppend(&masked.text, "@", masked.words.size());
      masked.words.push_back(word);
    }
  }
  return masked;
}

// Returns "" unless the member is a string of printable ASCII.
std::string_view MemberOf(const nlohmann::json& jwk, const char* name) {
  const auto member = jwk.find(name);
  if (member == jwk.end() || !member->is_string()) return "";
  const std::string_view value = member->get_ref<const std::string&>();
  return std::ranges::all_of(value, absl::ascii_isgraph) ? value : "";
}

absl::StatusOr<SecretBytes> KeyMemberOf(const nlohmann::json& jwk,
                                        const char* name,
                                        const MaskedJson& masked) {
  std::string_view stand_in = MemberOf(jwk, name);
  size_t index = 0;
  std::string bytes;
  const absl::Cleanup wipe = [&] { Wipe(bytes.data(), bytes.size()); };
  if (!absl::ConsumePrefix(&stand_in, "@") ||
      !absl::SimpleAtoi(stand_in, &index) || index >= masked.words.size() ||
      !absl::WebSafeBase64Unescape(masked.words[index], &bytes)) {
    return BadInput("found a JWK of X25519 whose \"", name,
                    "\" is no key in base64url");
  }
  return SecretBytes(bytes.begin(), bytes.end());
}

absl::StatusOr<NamedKey> ReadJwk(const nlohmann::json& jwk,
                                 const MaskedJson& masked) {
  const std::string_view type = MemberOf(jwk, "kty");
  const std::string_view detail = MemberOf(jwk, type == "AKP" ? "alg" : "crv");
  if (type != "OKP" && detail == "X25519")
    return BadInput("found a JWK of X25519 whose \"kty\" is not \"OKP\"");
  if (type != "OKP" || detail != "X25519") {
    constexpr size_t kLongestKind = 40;
    const std::string kind =
        absl::StrCat(type, detail.empty() ? "" : " ", detail);
    return BadInput(
        "found a JWK of the kind \"", kind.substr(0, kLongestKind),
        "\", and only those of X25519 can be read; ",
        type == "AKP"
            ? "if isokex has its suite, put its \"pub\" or \"priv\" alone in a "
              "file, and name the suite"
            : "'isokex generate' makes a key of one of our suites");
  }
  ABSL_ASSIGN_OR_RETURN(SecretBytes public_key, KeyMemberOf(jwk, "x", masked));
  if (!jwk.contains("d"))
    return NamedKey{Suite::kX25519, KeyHalf::kPublic, std::move(public_key)};
  NamedKey key = {Suite::kX25519, KeyHalf::kPrivate};
  ABSL_ASSIGN_OR_RETURN(key.bytes, KeyMemberOf(jwk, "d", masked));
  ABSL_RETURN_IF_ERROR(VerifyKeyPair(key, public_key));
  return key;
}

}  // namespace

absl::StatusOr<std::vector<NamedKey>> ReadJwks(std::string_view text) {
  std::vector<NamedKey> keys;
  const size_t start = text.find('{');
  if (start == std::string_view::npos ||
      !(absl::StrContains(text, "\"kty\"") ||
        absl::StrContains(text, "\"crv\""))) {
    return keys;
  }
  // Like PEM, it may stand among other text.
  text.remove_prefix(start);
  text = text.substr(0, text.rfind('}') + 1);
  const MaskedJson masked = MaskLongWords(text);
  const auto json =
      nlohmann::json::parse(masked.text, nullptr, /*allow_exceptions=*/false);
  if (json.contains("kty") || json.contains("crv")) {
    ABSL_ASSIGN_OR_RETURN(keys.emplace_back(), ReadJwk(json, masked));
  } else if (json.contains("keys")) {
    for (const nlohmann::json& jwk : json["keys"]) {
      ABSL_ASSIGN_OR_RETURN(keys.emplace_back(), ReadJwk(jwk, masked));
    }
  }
  if (keys.empty())
    return BadInput("found a JWK that is cut, damaged or within other JSON");
  return keys;
}

}  // namespace isokex
