#include "service/tokens/token_checker.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/primitives/hash.h"
#include "core/suite.h"
#include "service/scheduler/pushback.h"

namespace isokex {
namespace {

constexpr std::string_view kScheme = "Bearer ";

TokenBearer BearerOf(const TokenVerdict& verdict,
                     const CallerDirectory& directory, absl::Time now) {
  if (const std::string_view fault = verdict.FaultAt(now); !fault.empty()) {
    return {.refusal = Refusal(Reason::kBadToken,
                               absl::StrCat("the bearer token ", fault))};
  }
  if (auto caller = directory.MatchSubject(verdict.subject)) {
    return {std::move(caller)};
  }
  return {.refusal = Refusal(Reason::kCallerNotAllowed,
                             "the bearer token's subject is not among the "
                             "subjects of this server's --policy"),
          .subject = verdict.subject};
}

}  // namespace

void TokenChecker::SetVerifier(std::shared_ptr<const TokenVerifier> verifier) {
  const std::scoped_lock lock(mutex_);
  verifier_ = std::move(verifier);
  admitted_ = {};
  refused_ = {};
}

TokenBearer TokenChecker::Check(std::string_view authorization,
                                uint64_t connection,
                                const CallerDirectory& directory,
                                absl::Time now) {
  if (!absl::StartsWithIgnoreCase(authorization, kScheme)) {
    return BearerOf({"is missing; send one header 'authorization: Bearer JWT'"},
                    directory, now);
  }
  const std::string_view token =
      absl::StripAsciiWhitespace(authorization.substr(kScheme.size()));
  const Digest digest = Sha256(AsBytes(token));

  std::unique_lock lock(mutex_);
  const TokenVerdict* known = admitted_.Find(digest);
  if (known == nullptr) known = refused_.Find(digest);
  if (known != nullptr) {
    TokenBearer bearer = BearerOf(*known, directory, now);
    if (bearer.caller != nullptr) budget_.Trust(connection);
    return bearer;
  }
  const Clock::time_point start = Clock::now();
  if (!budget_.Allows(connection, start)) {
    return {.refusal = Overloaded("this connection sends bad tokens too fast, "
                                  "so this one was not checked",
                                  CheckBudget::kPause)};
  }
  const std::shared_ptr<const TokenVerifier> verifier = verifier_;
  lock.unlock();

  TokenVerdict verdict = verifier->Verify(token);
  TokenBearer bearer = BearerOf(verdict, directory, now);
  const Clock::time_point end = Clock::now();

  lock.lock();
  if (bearer.caller != nullptr) {
    budget_.Trust(connection);
  } else {
    budget_.Charge(connection, start, end);
  }
  // The verdict of a key that was withdrawn meanwhile must not be kept.
  if (verifier == verifier_) {
    (bearer.caller != nullptr ? admitted_ : refused_)
        .Set(digest, std::move(verdict));
  }
  return bearer;
}

}  // namespace isokex
