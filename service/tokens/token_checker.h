// Tells whose a bearer token is. It remembers the verdicts on recent tokens, so
// that a signature is checked once and not at every call.

#ifndef ISOKEX_SERVICE_TOKENS_TOKEN_CHECKER_H_
#define ISOKEX_SERVICE_TOKENS_TOKEN_CHECKER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "operations/caller.h"
#include "service/policy/caller_directory.h"
#include "service/tokens/check_budget.h"
#include "service/tokens/recent_map.h"
#include "service/tokens/token_verifier.h"

namespace isokex {

struct TokenBearer {
  std::shared_ptr<const Caller> caller;
  // If there is no caller, this is BAD_TOKEN, CALLER_NOT_ALLOWED, or OVERLOADED
  // for a token that CheckBudget has left unchecked.
  absl::Status refusal;
  std::string subject;  // It is set with CALLER_NOT_ALLOWED.
};

// It is thread-safe.
class TokenChecker {
 public:
  explicit TokenChecker(TokenRules rules) : rules_(std::move(rules)) {}

  const TokenRules& rules() const { return rules_; }
  // Replaces the keys, and forgets every verdict. Call it before Check.
  void SetVerifier(std::shared_ptr<const TokenVerifier> verifier);

  // `authorization` is the header's value, and `connection` is any number that
  // tells the call's connection from the others.
  TokenBearer Check(std::string_view authorization, uint64_t connection,
                    const CallerDirectory& directory, absl::Time now);

 private:
  // Tokens are known by their SHA-256, so that none is kept, and so that the
  // time of a look-up tells nothing about another caller's.
  using Digest = std::array<uint8_t, 32>;
  using Verdicts = RecentMap<Digest, TokenVerdict, 4096>;

  const TokenRules rules_;

  std::mutex mutex_;  // It guards all that follows.
  std::shared_ptr<const TokenVerifier> verifier_;
  // These are apart, so that a flood cannot push the callers' tokens out.
  Verdicts admitted_;
  Verdicts refused_;
  CheckBudget budget_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TOKENS_TOKEN_CHECKER_H_
