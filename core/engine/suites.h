// This table gives the scheme behind each suite, and its parameters.

#ifndef ISOKEX_CORE_ENGINE_SUITES_H_
#define ISOKEX_CORE_ENGINE_SUITES_H_

#include <memory>
#include <string_view>

#include "core/ctidh/ctidh.h"
#include "core/ctidh/primes/csidh_p1020.h"
#include "core/ctidh/primes/csidh_p2047.h"
#include "core/ctidh/primes/csidh_p511.h"
#include "core/scheme/joined_exchange.h"
#include "core/scheme/scheme.h"
#include "core/sidh/bigmont.h"
#include "core/sidh/primes/p434.h"
#include "core/sidh/primes/p503.h"
#include "core/sidh/primes/p610.h"
#include "core/sidh/primes/p751.h"
#include "core/sidh/sidh.h"
#include "core/sidh/sike.h"
#include "core/sidh/sike_round1.h"
#include "core/standard/ml_kem_scheme.h"
#include "core/standard/x25519_exchange.h"
#include "core/standard/x_wing.h"
#include "core/suite.h"

namespace isokex {

template <class SomeScheme, const auto&... kArguments>
std::unique_ptr<Scheme> Make() {
  return std::make_unique<SomeScheme>(kArguments...);
}

template <auto& kMakeFirst, auto& kMakeSecond>
std::unique_ptr<Scheme> Join() {
  return std::make_unique<JoinedExchange>(kMakeFirst(), kMakeSecond());
}

struct SuiteSpec {
  Suite suite;
  std::string_view name;  // It is the contract's, without "SUITE_".
  std::unique_ptr<Scheme> (&make)();
};

// clang-format off
inline constexpr SuiteSpec kSuites[] = {
    {Suite::kSidhP434,           "SIDH_P434",            Make<sidh::Sidh, sidh::kP434>},
    {Suite::kSidhP503,           "SIDH_P503",            Make<sidh::Sidh, sidh::kP503>},
    {Suite::kSidhP610,           "SIDH_P610",            Make<sidh::Sidh, sidh::kP610>},
    {Suite::kSidhP751,           "SIDH_P751",            Make<sidh::Sidh, sidh::kP751>},
    {Suite::kSidhP434Compressed, "SIDH_P434_COMPRESSED", Make<sidh::Sidh, sidh::kP434Compressed>},
    {Suite::kSidhP503Compressed, "SIDH_P503_COMPRESSED", Make<sidh::Sidh, sidh::kP503Compressed>},
    {Suite::kSidhP610Compressed, "SIDH_P610_COMPRESSED", Make<sidh::Sidh, sidh::kP610Compressed>},
    {Suite::kSidhP751Compressed, "SIDH_P751_COMPRESSED", Make<sidh::Sidh, sidh::kP751Compressed>},
    {Suite::kSidhP751Of2016,     "SIDH_P751_2016",       Make<sidh::Sidh, sidh::kP751Of2016>},
    {Suite::kBigMontP751Of2016,  "BIGMONT_P751_2016",    Make<sidh::BigMont, sidh::kP751Of2016>},
    {Suite::kSikeP434,           "SIKE_P434",            Make<sidh::Sike, sidh::kP434>},
    {Suite::kSikeP503,           "SIKE_P503",            Make<sidh::Sike, sidh::kP503>},
    {Suite::kSikeP610,           "SIKE_P610",            Make<sidh::Sike, sidh::kP610>},
    {Suite::kSikeP751,           "SIKE_P751",            Make<sidh::Sike, sidh::kP751>},
    {Suite::kSikeP434Compressed, "SIKE_P434_COMPRESSED", Make<sidh::Sike, sidh::kP434Compressed>},
    {Suite::kSikeP503Compressed, "SIKE_P503_COMPRESSED", Make<sidh::Sike, sidh::kP503Compressed>},
    {Suite::kSikeP610Compressed, "SIKE_P610_COMPRESSED", Make<sidh::Sike, sidh::kP610Compressed>},
    {Suite::kSikeP751Compressed, "SIKE_P751_COMPRESSED", Make<sidh::Sike, sidh::kP751Compressed>},
    {Suite::kXWing,              "X_WING",               Make<XWing>},
    {Suite::kSikeP503Round1,     "SIKE_P503_ROUND1",     Make<sidh::Sike, sidh::kP503Round1>},
    {Suite::kSikeP751Round1,     "SIKE_P751_ROUND1",     Make<sidh::Sike, sidh::kP751Round1>},
    {Suite::kMlKem768,           "ML_KEM_768",           Make<MlKemScheme, kMlKem768>},
    {Suite::kMlKem1024,          "ML_KEM_1024",          Make<MlKemScheme, kMlKem1024>},
    {Suite::kX25519,             "X25519",               Make<X25519Exchange>},

    {Suite::kCtidh511,           "CTIDH_511",            Make<ctidh::Ctidh, ctidh::kCtidh511>},
    {Suite::kCtidh512,           "CTIDH_512",            Make<ctidh::Ctidh, ctidh::kCtidh512>},
    {Suite::kCtidh1024,          "CTIDH_1024",           Make<ctidh::Ctidh, ctidh::kCtidh1024>},
    {Suite::kCtidh2048,          "CTIDH_2048",           Make<ctidh::Ctidh, ctidh::kCtidh2048>},
    {Suite::kCtidh512X25519,     "CTIDH_512_X25519",     Join<Make<ctidh::Ctidh, ctidh::kCtidh512>, Make<X25519Exchange>>},
    {Suite::kCtidh1024X25519,    "CTIDH_1024_X25519",    Join<Make<X25519Exchange>, Make<ctidh::Ctidh, ctidh::kCtidh1024>>},
};
// clang-format on

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_SUITES_H_
