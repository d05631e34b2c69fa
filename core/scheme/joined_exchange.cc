#include "core/scheme/joined_exchange.h"

#include <algorithm>
#include <utility>

#include "absl/status/status_macros.h"

namespace isokex {
namespace {

ByteView PartOf(ByteView key, size_t size, bool is_first) {
  if (key.empty()) return key;
  return is_first ? key.first(size) : key.last(size);
}

template <class Vector>
void Append(Vector& out, const Vector& more) {
  out.insert(out.end(), more.begin(), more.end());
}

}  // namespace

ByteView JoinedExchange::Half::PrivatePart(ByteView key) const {
  return PartOf(key, info.key_sizes.front().private_key, is_first);
}

ByteView JoinedExchange::Half::PublicPart(ByteView key) const {
  return PartOf(key, info.key_sizes.front().public_key, is_first);
}

JoinedExchange::JoinedExchange(std::unique_ptr<Scheme> first,
                               std::unique_ptr<Scheme> second)
    : halves_{Half(std::move(first), /*comes_first=*/true),
              Half(std::move(second), /*comes_first=*/false)} {}

const JoinedExchange::Half& JoinedExchange::isogeny_half() const {
  return halves_[As<IsogenyStudy>(*halves_[0].scheme) != nullptr ? 0 : 1];
}

SuiteInfo JoinedExchange::Describe() const {
  SuiteInfo info = halves_[0].info;
  const SuiteInfo& second = halves_[1].info;
  info.key_sizes[0].private_key += second.key_sizes[0].private_key;
  info.key_sizes[0].public_key += second.key_sizes[0].public_key;
  info.shared_secret_bytes += second.shared_secret_bytes;
  info.security_note =
      "It holds classically while either half does, but only its isogeny half "
      "resists a quantum computer, and how well is disputed.";
  return info;
}

Steps JoinedExchange::MicrosOfSteps(const Request& request) const {
  const Steps first = halves_[0].scheme->MicrosOfSteps(request);
  const Steps second = halves_[1].scheme->MicrosOfSteps(request);
  return {.generate = first.generate + second.generate,
          .validate = first.validate + second.validate,
          .agree = first.agree + second.agree};
}

// Each half is a suite too, and is tested as that.
KnownAnswer JoinedExchange::known_answer() const {
  return isogeny_half().scheme->known_answer();
}

absl::Status JoinedExchange::CheckPrivateKey(const SuiteInfo& suite, Role role,
                                             ByteView key) const {
  ABSL_RETURN_IF_ERROR(Scheme::CheckPrivateKey(suite, role, key));
  for (const Half& half : halves_)
    ABSL_RETURN_IF_ERROR(
        half.scheme->CheckPrivateKey(half.info, role, half.PrivatePart(key)));
  return absl::OkStatus();
}

absl::StatusOr<SecretBytes> JoinedExchange::CanonicalPrivateKey(
    ByteView key) const {
  SecretBytes canonical;
  for (const Half& half : halves_) {
    ABSL_ASSIGN_OR_RETURN(
        const SecretBytes part,
        half.scheme->CanonicalPrivateKey(half.PrivatePart(key)));
    Append(canonical, part);
  }
  return canonical;
}

bool JoinedExchange::DerivingChecksKey() const {
  return halves_[0].scheme->DerivingChecksKey() ||
         halves_[1].scheme->DerivingChecksKey();
}

bool JoinedExchange::IsPaced() const {
  return isogeny_half().scheme->IsPaced();
}

LanePlan JoinedExchange::PlanLanes(Backend backend) const {
  return isogeny_half().scheme->PlanLanes(backend);
}

size_t JoinedExchange::StackBytes(const Resources& resources) const {
  return std::max(halves_[0].scheme->StackBytes(resources),
                  halves_[1].scheme->StackBytes(resources));
}

template <class Interface>
void JoinedExchange::RunBoth(void (Interface::*method)(const Pass&) const,
                             const Pass& pass) const {
  for (const Half& half : halves_) {
    std::vector<Request> requests;
    pass.ForEach([&](const PassCall& call) {
      Request& own = requests.emplace_back(call.request);
      own.private_key = half.PrivatePart(own.private_key);
      own.public_key = half.PublicPart(own.public_key);
    });
    if (requests.empty()) return;
    std::vector<Response> responses(requests.size());
    std::vector<PassCall> calls;
    calls.reserve(requests.size());
    for (size_t i = 0; i < requests.size(); ++i)
      calls.push_back({requests[i], responses[i]});
    (As<Interface>(*half.scheme)->*method)(Pass(pass.resources(), calls));
    auto next = responses.begin();
    pass.ForEach([&](const PassCall& call) {
      const Response& own = *next++;
      Append(call.response.private_key, own.private_key);
      Append(call.response.public_key, own.public_key);
      Append(call.response.shared_secret, own.shared_secret);
      return own.status;
    });
  }
}

void JoinedExchange::GenerateKeyPair(const Pass& pass) const {
  RunBoth(&Scheme::GenerateKeyPair, pass);
}

void JoinedExchange::DerivePublicKey(const Pass& pass) const {
  RunBoth(&Scheme::DerivePublicKey, pass);
}

void JoinedExchange::ValidatePublicKey(const Pass& pass) const {
  RunBoth(&Scheme::ValidatePublicKey, pass);
}

void JoinedExchange::ComputeSharedSecret(const Pass& pass) const {
  RunBoth(&KeyAgreement::ComputeSharedSecret, pass);
}

void JoinedExchange::AcceptExchange(const Pass& pass) const {
  RunBoth(&KeyAgreement::AcceptExchange, pass);
}

IsogenyParameters JoinedExchange::Parameters(const Resources& resources) const {
  return As<IsogenyStudy>(*isogeny_half().scheme)->Parameters(resources);
}

absl::StatusOr<KeyGeometry> JoinedExchange::Inspect(const Resources& resources,
                                                    Role role,
                                                    ByteView public_key,
                                                    bool is_valid) const {
  const Half& half = isogeny_half();
  return As<IsogenyStudy>(*half.scheme)
      ->Inspect(resources, role, half.PublicPart(public_key), is_valid);
}

std::vector<WalkStep> JoinedExchange::TraceVartime(
    const Resources& resources, Role role, ByteView private_key,
    ByteView peer_public_key) const {
  const Half& half = isogeny_half();
  return As<IsogenyStudy>(*half.scheme)
      ->TraceVartime(resources, role, half.PrivatePart(private_key),
                     half.PublicPart(peer_public_key));
}

}  // namespace isokex
