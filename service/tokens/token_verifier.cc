#include "service/tokens/token_verifier.h"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "base/errors.h"
#include "base/files/text.h"
#include "jwt-cpp/traits/nlohmann-json/traits.h"

namespace isokex {
namespace {

using Json = nlohmann::json;

constexpr size_t kMaxTokenBytes = size_t{8} << 10;
constexpr int kMaxJsonDepth = 16;
constexpr int kLeastRsaBits = 2048;
constexpr size_t kEs256SignatureBytes = 64;
// This bounds the signatures that are checked for a token that names no key.
constexpr size_t kMaxKeysTried = 4;
// A new token must not be refused because the issuer's clock is ahead of ours.
constexpr absl::Duration kClockSkew = absl::Minutes(1);

// What lies deeper is dropped, since a value is copied by recursion.
bool IsShallow(int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
  return depth <= kMaxJsonDepth;
}

struct JsonTraits : jwt::traits::nlohmann_json {
  static bool parse(Json& value, const std::string& text) {
    value = Json::parse(text, IsShallow);
    return true;
  }
};

using DecodedToken = jwt::decoded_jwt<JsonTraits>;
using LibraryVerifier = jwt::verifier<jwt::default_clock, JsonTraits>;

std::string DecodeBase64Url(const std::string& text) {
  std::string bytes;
  if (!absl::WebSafeBase64Unescape(text, &bytes) || bytes.empty()) {
    throw std::invalid_argument("not base64url");
  }
  return bytes;
}

// Returns the list of a JWKS, or a list that holds the file's only JWK.
absl::StatusOr<Json> ListOfKeys(std::string_view content) {
  ABSL_ASSIGN_OR_RETURN(const Text decoded, Text::Decode(AsBytes(content)));
  const std::string_view text = decoded.utf8();
  constexpr std::string_view kForm = R"(; a JWKS is {"keys": [...]})";
  if (absl::StripAsciiWhitespace(text).empty())
    return BadInput("is blank", kForm);
  Json file;
  try {
    file = Json::parse(text, IsShallow);
  } catch (const Json::parse_error& error) {
    // The library's message would quote the file, which may be a secret.
    return BadInput("is not JSON, from line ",
                    1 + std::ranges::count(text.substr(0, error.byte), '\n'),
                    " on", kForm);
  } catch (const Json::exception&) {
    return BadInput("has a number that is out of range");
  }
  if (file.contains("kty")) return Json::array({file});
  if (file.contains("jwks_uri")) {
    return BadInput(
        "is the issuer's discovery document; save what its "
        "jwks_uri serves instead");
  }
  if (!file.contains("keys") || !file["keys"].is_array()) {
    return BadInput("has no list of keys", kForm);
  }
  return file["keys"];
}

// Returns RS256 or ES256, or nothing for a key that is meant for anything else.
std::string AlgorithmOf(const Json& jwk) {
  std::string algorithm;
  if (jwk.at("kty") == "RSA") algorithm = "RS256";
  if (jwk.at("kty") == "EC" && jwk.at("crv") == "P-256") algorithm = "ES256";
  const Json uses = jwk.value("key_ops", Json::array({"verify"}));
  const bool fits = jwk.value("alg", algorithm) == algorithm &&
                    jwk.value("use", "sig") == "sig" &&
                    std::find(uses.begin(), uses.end(), "verify") != uses.end();
  return fits ? algorithm : "";
}

absl::StatusOr<LibraryVerifier> VerifierOf(const Json& jwk,
                                           std::string_view algorithm,
                                           const TokenRules& rules) {
  if (jwk.contains("d")) {
    return BadInput("is a private key; give the server only the public one");
  }
  LibraryVerifier verifier = jwt::verify<JsonTraits>();
  if (algorithm == "RS256") {
    const std::string pem = jwt::helper::create_public_key_from_rsa_components(
        jwk.at("n").get<std::string>(), jwk.at("e").get<std::string>(),
        DecodeBase64Url);
    const int bits =
        EVP_PKEY_get_bits(jwt::helper::load_public_key_from_string(pem).get());
    if (bits < kLeastRsaBits) {
      return BadInput("has ", bits, " bits, and RS256 needs ", kLeastRsaBits);
    }
    verifier.allow_algorithm(jwt::algorithm::rs256(pem));
  } else {
    verifier.allow_algorithm(
        jwt::algorithm::es256(jwt::helper::create_public_key_from_ec_components(
            "P-256", jwk.at("x").get<std::string>(),
            jwk.at("y").get<std::string>(), DecodeBase64Url)));
  }
  verifier.with_issuer(rules.issuer).with_audience(rules.audience);
  // TokenVerdict::FaultAt checks the times, at each use of the token.
  for (const char* time : {"exp", "nbf", "iat"}) {
    verifier.with_claim(time, LibraryVerifier::verify_check_fn_t(
                                  [](const auto&, std::error_code&) {}));
  }
  return verifier;
}

// The library's own dates overflow in the year 2262.
absl::Time TimeOf(const DecodedToken& token, const char* claim) {
  return absl::UnixEpoch() +
         absl::Seconds(token.get_payload_claim(claim).to_json().get<double>());
}

// The token's signature is good, and `error` is the outcome for its claims.
TokenVerdict VerdictOnSigned(const DecodedToken& token,
                             const std::error_code& error) {
  using enum jwt::error::token_verification_error;
  if (!token.has_issuer()) return {"names no issuer (iss)"};
  if (!token.has_audience()) return {"names no audience (aud)"};
  if (error == audience_missmatch) {
    return {"is meant for another audience than the server's --token_audience"};
  }
  if (error == claim_value_missmatch) {
    return {"comes from another issuer than the server's --token_issuer"};
  }
  if (error) return {"has an issuer or an audience that is no text"};
  if (!token.has_expires_at()) return {"has no expiry (exp)"};
  if (!token.has_subject() || token.get_subject().empty()) {
    return {"names no subject (sub)"};
  }
  return {.subject = token.get_subject(),
          .not_before = token.has_not_before() ? TimeOf(token, "nbf")
                                               : absl::InfinitePast(),
          .expiry = TimeOf(token, "exp")};
}

}  // namespace

std::string_view TokenVerdict::FaultAt(absl::Time now) const {
  if (!fault.empty()) return fault;
  if (now >= expiry) return "has expired";
  return now + kClockSkew < not_before ? "is not valid yet" : "";
}

struct TokenVerifier::Key {
  std::string algorithm;
  std::string id;  // It is empty if the key has none.
  LibraryVerifier verifier;
};

TokenVerifier::TokenVerifier() = default;
TokenVerifier::~TokenVerifier() = default;

absl::StatusOr<std::shared_ptr<const TokenVerifier>> TokenVerifier::Create(
    std::string_view jwks, const TokenRules& rules) {
  const absl::Cleanup forget_errors = ERR_clear_error;
  ABSL_ASSIGN_OR_RETURN(const Json listed, ListOfKeys(jwks));
  std::shared_ptr<TokenVerifier> made(new TokenVerifier);
  for (size_t i = 0; i < listed.size(); ++i) {
    const std::string place = absl::StrCat("keys[", i, "]");
    try {
      const std::string algorithm = AlgorithmOf(listed[i]);
      if (algorithm.empty()) continue;
      const auto verifier = VerifierOf(listed[i], algorithm, rules);
      ABSL_RETURN_IF_ERROR(About(place, verifier.status()));
      made->keys_.push_back({algorithm, listed[i].value("kid", ""), *verifier});
    } catch (const std::exception&) {
      return BadInput(place,
                      ": is damaged; a key has a kty, and in base64url either "
                      "n and e, or the x and y of a point on its crv");
    }
  }
  // An empty list is how the last key is withdrawn, but this is a mistake.
  if (!listed.empty() && !made->has_keys()) {
    return BadInput(
        "none of its keys is for signatures by RS256 or ES256; such a key has "
        "exactly the kty RSA, or EC with the crv P-256, and no other alg, no "
        "use but sig, and no key_ops without verify");
  }
  return made;
}

bool TokenVerifier::has_keys() const { return !keys_.empty(); }

TokenVerdict TokenVerifier::Verify(std::string_view token) const {
  if (token.size() > kMaxTokenBytes) return {"is longer than 8 KiB"};
  // gRPC's TLS would take what is left in this thread's queue for its own.
  const absl::Cleanup forget_errors = ERR_clear_error;
  constexpr std::string_view kMalformed = "is not a well-formed, signed JWT";
  if (std::ranges::count(token, '.') != 2) return {kMalformed};
  try {
    return VerifyOrThrow(token);
  } catch (const std::exception&) {
    return {kMalformed};
  }
}

TokenVerdict TokenVerifier::VerifyOrThrow(std::string_view token) const {
  const DecodedToken decoded(std::string(token), DecodeBase64Url);
  const std::string algorithm = decoded.get_algorithm();
  if (algorithm != "RS256" && algorithm != "ES256") {
    return {"is signed by neither RS256 nor ES256"};
  }
  if (decoded.has_header_claim("crit")) {
    return {"demands an extension (crit), and the server knows none"};
  }
  const std::string id = decoded.has_key_id() ? decoded.get_key_id() : "";
  std::vector<const Key*> candidates;
  for (const Key& key : keys_) {
    if (key.algorithm == algorithm &&
        (id.empty() || key.id.empty() || key.id == id)) {
      candidates.push_back(&key);
    }
  }
  if (candidates.empty()) {
    return {
        "is signed with a key that the server's --token_keys lacks, or has for "
        "another use or algorithm"};
  }
  if (candidates.size() > kMaxKeysTried) {
    return {"fits too many of the server's keys; tell them apart by kid"};
  }
  // The library would take the two numbers of ES256 at any length.
  if (algorithm == "ES256" &&
      decoded.get_signature().size() != kEs256SignatureBytes) {
    candidates.clear();
  }
  for (const Key* key : candidates) {
    std::error_code error;
    key->verifier.verify(decoded, error);
    // The library looks at the claims only once the signature has passed.
    if (!error ||
        error.category() == jwt::error::token_verification_error_category()) {
      return VerdictOnSigned(decoded, error);
    }
  }
  return {"has a wrong signature"};
}

}  // namespace isokex
