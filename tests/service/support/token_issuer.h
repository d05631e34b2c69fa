// Signs JSON Web Tokens with a key made on the spot. It uses OpenSSL alone, and
// so shares no code with the server's verifier.

#ifndef ISOKEX_TESTS_SERVICE_SUPPORT_TOKEN_ISSUER_H_
#define ISOKEX_TESTS_SERVICE_SUPPORT_TOKEN_ISSUER_H_

#include <openssl/types.h>

#include <memory>
#include <string>
#include <string_view>

#include "absl/time/clock.h"
#include "absl/time/time.h"

namespace isokex::test {

inline constexpr const char* kIssuer = "https://issuer.test";
inline constexpr const char* kAudience = "isokex";

// Returns the claims of a good token, as JSON. `more` holds further members,
// each with a comma before it, and those replace earlier ones of their names.
std::string Claims(std::string_view subject, std::string_view more = "",
                   absl::Time expiry = absl::Now() + absl::Hours(1));

// Returns a JWKS of these keys, which stand between commas.
std::string Jwks(std::string_view keys);

// Returns the token with another signature, which differs for each number.
std::string Forged(std::string token, int number);

class TokenIssuer {
 public:
  // With `rsa_bits` it signs by RS256, and otherwise by ES256.
  explicit TokenIssuer(std::string key_id, int rsa_bits = 0);

  // `more` is as in Claims.
  std::string Jwk(std::string_view more = "") const;
  std::string Sign(std::string_view claims,
                   std::string_view more_header = "") const;

 private:
  std::string Number(const char* name, int bytes) const;

  std::string key_id_;
  int rsa_bits_;
  std::shared_ptr<EVP_PKEY> key_;
};

}  // namespace isokex::test

#endif  // ISOKEX_TESTS_SERVICE_SUPPORT_TOKEN_ISSUER_H_
