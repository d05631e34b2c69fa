// This scheme joins two key exchanges without roles into one. Each key and
// secret is the first's bytes and then the second's, with nothing hashed or
// framed, as in Katzenpost. A call fails whole if either half does.

#ifndef ISOKEX_CORE_SCHEME_JOINED_EXCHANGE_H_
#define ISOKEX_CORE_SCHEME_JOINED_EXCHANGE_H_

#include <array>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "core/scheme/scheme.h"
#include "core/scheme/study.h"

namespace isokex {

// Exactly one half is an IsogenyStudy, and only that one may have lanes.
class JoinedExchange final : public Scheme,
                             public KeyAgreement,
                             public IsogenyStudy {
 public:
  JoinedExchange(std::unique_ptr<Scheme> first, std::unique_ptr<Scheme> second);

  SuiteInfo Describe() const override;
  Steps MicrosOfSteps(const Request& request) const override;
  KnownAnswer known_answer() const override;
  absl::Status CheckPrivateKey(const SuiteInfo& suite, Role role,
                               ByteView key) const override;
  absl::StatusOr<SecretBytes> CanonicalPrivateKey(ByteView key) const override;
  bool DerivingChecksKey() const override;
  bool IsPaced() const override;
  LanePlan PlanLanes(Backend backend) const override;
  size_t StackBytes(const Resources& resources) const override;

  void GenerateKeyPair(const Pass& pass) const override;
  void DerivePublicKey(const Pass& pass) const override;
  void ValidatePublicKey(const Pass& pass) const override;
  void ComputeSharedSecret(const Pass& pass) const override;
  void AcceptExchange(const Pass& pass) const override;

  IsogenyParameters Parameters(const Resources& resources) const override;
  absl::StatusOr<KeyGeometry> Inspect(const Resources& resources, Role role,
                                      ByteView public_key,
                                      bool is_valid) const override;
  std::vector<WalkStep> TraceVartime(const Resources& resources, Role role,
                                     ByteView private_key,
                                     ByteView peer_public_key) const override;

 private:
  struct Half {
    Half(std::unique_ptr<Scheme> part, bool comes_first)
        : scheme(std::move(part)),
          info(scheme->Describe()),
          is_first(comes_first) {}

    // These return the half's part of a joined key, or nothing of an empty one.
    ByteView PrivatePart(ByteView key) const;
    ByteView PublicPart(ByteView key) const;

    std::unique_ptr<Scheme> scheme;
    SuiteInfo info;
    bool is_first;
  };

  const Half& isogeny_half() const;

  template <class Interface>
  void RunBoth(void (Interface::*method)(const Pass&) const,
               const Pass& pass) const;

  std::array<Half, 2> halves_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEME_JOINED_EXCHANGE_H_
