// What a family of suites implements, and the pass in which it runs requests.

#ifndef ISOKEX_CORE_SCHEMES_SCHEME_H_
#define ISOKEX_CORE_SCHEMES_SCHEME_H_

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "core/base/workspace.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/parameter_set.h"
#include "core/suite.h"

namespace isokex {

class Scheme;

struct SuiteSpec {
  SuiteInfo info;
  const Scheme* scheme;
  const ParameterSet* set;  // Null for X-Wing.
};

// One request, and its working state.
struct PassJob {
  const Request* request = nullptr;
  Response* response = nullptr;
  Lane own;   // The key that is made here.
  Lane peer;  // The key or ciphertext that came in.
  Lane ecdh;  // BigMont's second half.
};

// Requests of one LaneGroup that have passed CheckRequest, at most as many as
// there are lanes. A job whose status has failed takes no further part.
struct Pass {
  const Request& shape() const { return *jobs[0].request; }
  const ParameterSet& set() const { return *suite.set; }
  Context For(int ell) const {
    return {set(), ell, workspace, dlog == DlogMethod::kOnTheFly};
  }

  void ForEach(const std::function<absl::Status(PassJob&)>& step) const;
  // Calls `compute` on this lane of each job that `wanted` accepts, if any is
  // without a fault.
  void InLanes(
      Lane PassJob::* lane, const std::function<void(Lanes)>& compute,
      const std::function<bool(const PassJob&)>& wanted = nullptr) const;

  const SuiteSpec& suite;
  const Arithmetic* arithmetic;  // Null for X-Wing.
  DlogMethod dlog;
  Workspace& workspace;
  RandomSource& random;
  std::span<PassJob> jobs;
};

class Scheme {
 public:
  virtual ~Scheme() = default;

  // Fills in everything but the suite and its name.
  virtual SuiteInfo Describe(const ParameterSet* set) const = 0;
  virtual absl::Status CheckPrivateKey(const SuiteSpec& suite, Role role,
                                       ByteView key) const = 0;
  virtual void Run(const Pass& pass) const = 0;
};

// The ell of a key's owner. SIKE's key pairs are Bob's, or Alice's if
// compressed.
int OwnerEll(const SuiteSpec& suite, Role role);

// Whether the request's own public key is to be returned compressed.
bool WantsCompressed(const SuiteSpec& suite, const Request& request);

// "private_key has 3 bytes; SIDH_P434 takes 27 for Alice", then `also`.
absl::Status WrongPrivateKeyLength(const SuiteSpec& suite, Role role,
                                   size_t size, std::string_view also = "");

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_SCHEME_H_
