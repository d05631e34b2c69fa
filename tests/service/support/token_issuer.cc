#include "tests/service/support/token_issuer.h"

#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/rsa.h>

#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace isokex::test {
namespace {

constexpr int kP256Bytes = 32;

void Require(bool ok) {
  if (!ok) throw std::runtime_error("OpenSSL could not sign a token");
}

std::string BytesOf(const BIGNUM* number, int size) {
  std::vector<uint8_t> bytes(size);
  Require(BN_bn2binpad(number, bytes.data(), size) == size);
  return {bytes.begin(), bytes.end()};
}

// A token has the two numbers of ECDSA side by side, and not in DER.
std::string NumbersOf(const std::vector<uint8_t>& der) {
  const uint8_t* next = der.data();
  const std::unique_ptr<ECDSA_SIG, decltype(&ECDSA_SIG_free)> signature(
      d2i_ECDSA_SIG(nullptr, &next, der.size()), ECDSA_SIG_free);
  Require(signature != nullptr);
  return BytesOf(ECDSA_SIG_get0_r(signature.get()), kP256Bytes) +
         BytesOf(ECDSA_SIG_get0_s(signature.get()), kP256Bytes);
}

}  // namespace

std::string Claims(std::string_view subject, std::string_view more,
                   absl::Time expiry) {
  return absl::StrCat(R"({"iss":")", kIssuer, R"(","aud":[")", kAudience,
                      R"("],"sub":")", subject, R"(","exp":)",
                      absl::ToUnixSeconds(expiry), more, "}");
}

std::string Jwks(std::string_view keys) {
  return absl::StrCat(R"({"keys": [)", keys, "]}");
}

std::string Forged(std::string token, int number) {
  const std::string digits = absl::StrCat(absl::Dec(number, absl::kZeroPad10));
  return token.replace(token.size() - 20, digits.size(), digits);
}

TokenIssuer::TokenIssuer(std::string key_id, int rsa_bits)
    : key_id_(std::move(key_id)),
      rsa_bits_(rsa_bits),
      key_(rsa_bits > 0 ? EVP_RSA_gen(rsa_bits) : EVP_EC_gen("P-256"),
           EVP_PKEY_free) {}

std::string TokenIssuer::Number(const char* name, int bytes) const {
  BIGNUM* number = nullptr;
  Require(EVP_PKEY_get_bn_param(key_.get(), name, &number) == 1);
  const std::unique_ptr<BIGNUM, decltype(&BN_free)> owner(number, BN_free);
  return absl::WebSafeBase64Escape(BytesOf(number, bytes));
}

std::string TokenIssuer::Jwk(std::string_view more) const {
  const std::string numbers =
      rsa_bits_ > 0 ? absl::StrCat(R"("RSA","e":"AQAB","n":")",
                                   Number("n", rsa_bits_ / 8))
                    : absl::StrCat(R"("EC","crv":"P-256","x":")",
                                   Number("qx", kP256Bytes), R"(","y":")",
                                   Number("qy", kP256Bytes));
  return absl::StrCat(R"({"kty":)", numbers, R"(","kid":")", key_id_, "\"",
                      more, "}");
}

std::string TokenIssuer::Sign(std::string_view claims,
                              std::string_view more_header) const {
  const std::string header =
      absl::StrCat(R"({"alg":")", rsa_bits_ > 0 ? "RS256" : "ES256",
                   R"(","kid":")", key_id_, "\"", more_header, "}");
  const std::string text = absl::StrCat(absl::WebSafeBase64Escape(header), ".",
                                        absl::WebSafeBase64Escape(claims));
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(
      EVP_MD_CTX_new(), EVP_MD_CTX_free);
  size_t size = EVP_PKEY_get_size(key_.get());
  std::vector<uint8_t> signature(size);
  Require(EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr,
                             key_.get()) == 1 &&
          EVP_DigestSign(context.get(), signature.data(), &size,
                         reinterpret_cast<const uint8_t*>(text.data()),
                         text.size()) == 1);
  signature.resize(size);
  return absl::StrCat(
      text, ".",
      absl::WebSafeBase64Escape(
          rsa_bits_ > 0 ? std::string(signature.begin(), signature.end())
                        : NumbersOf(signature)));
}

}  // namespace isokex::test
