// Verifies JSON Web Tokens (RFC 7519) against the keys of a JWKS (RFC 7517).
// This header hides jwt-cpp, which is slow to compile.

#ifndef ISOKEX_SERVICE_TOKENS_TOKEN_VERIFIER_H_
#define ISOKEX_SERVICE_TOKENS_TOKEN_VERIFIER_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace isokex {

// A token must name both of these.
struct TokenRules {
  std::string issuer;
  std::string audience;
};

// This says all about a token that does not change with the time.
struct TokenVerdict {
  // Returns why the token is refused now, or nothing if it is good.
  std::string_view FaultAt(absl::Time now) const;

  // It is a constant text, so it holds no part of the token. The rest is set
  // only if it is empty.
  std::string_view fault;
  std::string subject;
  absl::Time not_before;
  absl::Time expiry;
};

// It is thread-safe.
class TokenVerifier {
 public:
  // Keys that serve other algorithms or uses are passed over. An error names
  // the place in the file, and never quotes it.
  static absl::StatusOr<std::shared_ptr<const TokenVerifier>> Create(
      std::string_view jwks, const TokenRules& rules);
  ~TokenVerifier();

  bool has_keys() const;
  TokenVerdict Verify(std::string_view token) const;

 private:
  struct Key;
  TokenVerifier();

  // This lets jwt-cpp's exceptions pass.
  TokenVerdict VerifyOrThrow(std::string_view token) const;

  std::vector<Key> keys_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TOKENS_TOKEN_VERIFIER_H_
