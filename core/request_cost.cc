// What a scheduler needs to know of a request: which others are like it, and
// roughly how long it takes.

#include <cstdint>

#include "core/schemes/catalog.h"
#include "core/schemes/operations.h"
#include "core/schemes/parameter_set.h"
#include "core/schemes/scheme.h"
#include "core/suite.h"

namespace isokex {
namespace {

bool ReadsCompressed(const SuiteSpec& suite, const Request& request) {
  if (suite.info.kind == Kind::kKem)
    return suite.set != nullptr && suite.set->family == Family::kCompressed;
  return ShapeOf(request.operation)->public_key &&
         request.public_key.size() != suite.info.key_sizes[0].plain_public_key;
}

bool WritesCompressed(const SuiteSpec& suite, const Request& request) {
  return ShapeOf(request.operation)->encoding &&
         WantsCompressed(suite, request);
}

// In hundredths of a plain shared secret.
uint32_t RelativeCost(const SuiteSpec& suite, const Request& request) {
  const bool compressed = ReadsCompressed(suite, request);
  const uint32_t generate = !WritesCompressed(suite, request) ? 115
                            : suite.set->Is2016()             ? 280
                                                              : 195;
  const uint32_t validate = SkipsValidation(request) ? 0 : 40;
  const uint32_t agree = compressed ? 115 : 100;
  const uint32_t decompress = compressed ? 100 : 0;
  switch (request.operation) {
    case Operation::kGenerateKeyPair:
    case Operation::kDerivePublicKey:
      return generate;
    case Operation::kComputeSharedSecret:
      return validate + agree;
    case Operation::kAcceptExchange:
      return validate + agree + generate;
    case Operation::kValidatePublicKey:
      return validate;
    case Operation::kCompressPublicKey:
      return validate + decompress + 160;
    case Operation::kDecompressPublicKey:
      return validate + decompress;
    case Operation::kEncapsulate:
      return validate + agree + (compressed ? 190 : 115);
    default:
      return validate + decompress + 215;
  }
}

}  // namespace

uint32_t LaneGroup(const Request& request) {
  const SuiteSpec& suite = *FindSpec(request.suite);
  const bool bob =
      suite.info.kind == Kind::kKeyExchange && request.role == Role::kBob;
  uint32_t group = static_cast<uint32_t>(request.suite) << 4 |
                   static_cast<uint32_t>(request.operation);
  for (const bool bit :
       {bob, ReadsCompressed(suite, request), WritesCompressed(suite, request),
        SkipsValidation(request)}) {
    group = group << 1 | (bit ? 1 : 0);
  }
  return group;
}

uint32_t EstimatedMicros(const Request& request) {
  const SuiteSpec& suite = *FindSpec(request.suite);
  constexpr uint32_t kXWingMicros = 200;
  if (suite.set == nullptr) return kXWingMicros;
  // A shared secret takes about 1.3 ms on p434, and grows with the cube of the
  // size.
  const auto bits = static_cast<uint64_t>(suite.set->FpBits());
  return static_cast<uint32_t>(13 * bits * bits * bits *
                               RelativeCost(suite, request) /
                               (uint64_t{434} * 434 * 434));
}

}  // namespace isokex
