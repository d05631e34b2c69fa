// This file defines SIKE as it was submitted to NIST in November 2017, with
// that submission's generators. It has the final round's primes and formulas,
// but another starting curve and other hashes.

#ifndef ISOKEX_CORE_SIDH_SIKE_ROUND1_H_
#define ISOKEX_CORE_SIDH_SIKE_ROUND1_H_

#include <cstddef>

#include "core/sidh/parameter_set.h"
#include "core/sidh/primes/p503.h"
#include "core/sidh/primes/p751.h"

namespace isokex::sidh {

inline constexpr Edition kRound1Edition = {.suffix = "_ROUND1",
                                           .start_a = 0,
                                           .secrets = BelowPowerOfTwo,
                                           .format = &kFormatWithHints};

namespace p503 {
// clang-format off
inline constexpr TripleWords kRound1Basis2 = {{
    {Hex("1f6d52a7563bb9356b98a116a0ca9775dbb7382eb29e24e45299d8939959eaee"
         "b47ff3113f60882d12103e4b8b8cd2b97da14657ae8c128be82209d2ddfca9"),
     Hex("2d44c3fad24e4cbddc8a2d9de336a92a9912ee6d09e2dd5c33ab26d60a268ac9"
         "1f38e1af4c2d5bfa2b87dd55c8ca6019c6b0c08ed92b5aeb6c65a8e06e53e9")},
    {Hex("97453912e12f3daf32eeffd618bd93d3bbbf399137bd39858cadefae382e42d6"
         "e60a62fd62417ad61a14b60db26125273ec980981325d86e55c45e3bb46b1"),
     Hex("0")},
    {Hex("173775ecbec79c78fd1ed5fe36075aace1f53f8ffb97d2a7e80dfc2875e77ec7"
         "2d1d4a99e13353ec9d147badd96126948a72b30bdd7cebad7b54f8ddb5cd06"),
     Hex("2eaa224ddda149bbbb9089d2b2c471d068eca203465ce97dbc1c8ed0ebb0ff90"
         "e4fbe7e266bba99cbae051797b4d35d28e36c1b1cb994aeeed1cb59fe5015")},
}};
inline constexpr TripleWords kRound1Basis3 = {{
    {Hex("21b7098b640a01d88708b729837e870cff9df6d4df86d86a7409f41156cb5f7b"
         "8514822730940c9b51e0d9821b0a67dd7ed98b9793685fa2e22d6d89d66a4e"),
     Hex("2f37f575bebbc33851f75b7ab5d89fc3f07e4df3cc52349804b8d17a17000a42"
         "fc6c5734b9fcfde669730f3e8569ceb53821d3e8012f7f391f57364f402909")},
    {Hex("1e7d6ebceec9cfc47779affd696a88a971cdf3ec61e009df55caf4b6e01903b2"
         "cd1a12089c2ece106bdf745894c14d7e39b6997f70023e0a23b4b3787ef08f"),
     Hex("0")},
    {Hex("d4818d120a24abf48db51d129e6b1f24f4bbb2c16facc0c8c06323eeec2fa5b5"
         "e887e17226417b1907310bfe6784fdebbac8c2a9abbe753f52259a7b7d70e"),
     Hex("19e75f0f03312d22cbbf153747525d89e5155babb8bf0c130cb567ca532f69aa"
         "f57ea7682b9957021d90414433abbeedc233e9082185781c16724c8c356777")},
}};
// clang-format on
}  // namespace p503

inline constexpr ParameterSet kP503Round1 = {
    .prime_name = "p503",
    .instances = kInstances<P503, SikeParts>,
    .edition = kRound1Edition,
    .bases = {p503::kRound1Basis2, p503::kRound1Basis3},
    .key_pairings = p503::kKeyPairings,
    .elligator_u = 2,
    .known_j = {0x39249ca7afeea476, 0xba6291a016dc9e80},
    .message_bytes = 24,
};

namespace p751 {
// clang-format off
inline constexpr TripleWords kRound1Basis2 = {{
    {Hex("54921c31f0dc9531cb890fc5ec66df2e7f0d55761363c6e375da69b0682cabe5"
         "c0fffcbe6e1ad46563f042fa06b9f207fcf3cdd2673652828ff50c3f7b755c0b"
         "e072950d16ca747c146775c0267a401ffc738b03a49e9a36b39572afb363"),
     Hex("28849bc0d81e01993137a5b63d6e633c4e97ab4ff118ccf63dfe623092ac86b6"
         "d4a9b751797cba1a177500e9eb5af7852b7df02c334844d652efc4729178a1db"
         "ad8ca47bb7e757c6d43b799811a63bebe649c18101f03ad752cdcd73bf66")},
    {Hex("3e82027a38e9429c8d36ff46bcc93fa23f89f6be06d2b1317ad90438621783fd"
         "b7a4ad3e83e86cae096d5db822c98e561e008fa0e3f3b9ac2f40c56d6fa4a58a"
         "20449af1f1335661d14ab7347693632646086ce3acd54b0346f5cce233e9"),
     Hex("0")},
    {Hex("22a0b5a35a2b0c56135a7cec5cfb97964a7c6226fe909f374362a8eca3ab14a1"
         "b7b0c87ac875dce5888d83b623bf0011a4ac138f62ef6b2d2d84f636548a9f92"
         "0f238336e5a36e45e4055940e3c94385b8fc5374396432eef2ae178cefdd"),
     Hex("f9c4afcda809c3358b096b250c69b20310fdf2ef631711aa4efec49a4e76483f"
         "320b793f2ebc63365eed14aa3f6ea33feb56796f011ba6c6dfb4d0a00aac4d27"
         "86646d914ad026cbb4a592ec74b5485372e51382d44528dd491b83d9547")},
}};
inline constexpr TripleWords kRound1Basis3 = {{
    {Hex("5fd1a3c4dd0f630974196fed3519152bc7098b9e2b121eca46bd10a5cc9f4bcc"
         "6c689b8e4c063b3798075fcee6edaa9eb108b3cd00495cf04dd8ce4a08fbe685"
         "a127d40e45f4cf45098a578deb44368699394c43bfc9bc5e00052f78e8d"),
     Hex("2b88a03360b3389547732c9140c05dea6516881fe108211be887cc43fcb80c06"
         "a1d86ff5457d3bb7db936394ec33821aa39333a60af84b537974cfa0ba8287d6"
         "99d2bf79ba559026c64a6ed610501d2357c10b9a6c8f837424922275acbf")},
    {Hex("2f1d80ef06ef960a01ab8ff409a2f8d5bce859ed725de145fe2d525160e0a3ad"
         "8e17b9f9238cd5e69cf26df237429bd3778659023b9ecb610e30288a7770d378"
         "5aaaa4d646c576aecb94b919aeedd9e1df566c1d26d376ed2325dcc93103"),
     Hex("0")},
    {Hex("77b3bb69009428a327d43ca60169715f547454f88cd017b32df58a7252c2b3c3"
         "d00d52ccd3133d54041d8bcaea291f2057202328712cd395575cd7ccd3ce70c0"
         "a1ebf633ba946559458878f41f9fdd1727e2c31125b2fe5b71306704829"),
     Hex("6d91393a57dbf47fd6dcf841f17ecd719cae1d33c6832a75b0f168855bcc38d2"
         "a4792dff9bc86deaca10b1aa808d539b167d73bba32168687fa3f85ae93a1add"
         "e5bd1fd5b681dcc6c34454d4496976c22d80c95e42b12576fc0fb4074b9f")},
}};
// clang-format on
}  // namespace p751

inline constexpr ParameterSet kP751Round1 = {
    .prime_name = "p751",
    .instances = kInstances<P751, SikeParts>,
    .edition = kRound1Edition,
    .bases = {p751::kRound1Basis2, p751::kRound1Basis3},
    .key_pairings = p751::kKeyPairings,
    .elligator_u = 4,
    .known_j = {0x291bba0fb14b13cb, 0x54949f6d09ad339a},
    .message_bytes = 32,
};

// This describes a prime that both rounds have. Their keys have the same
// lengths, so only their KeyPairing tells two public keys apart.
struct BothRounds {
  const ParameterSet* first;
  const ParameterSet* last;
  // In the last round, a secret is as long as a message.
  size_t first_secret_bytes;
};

inline constexpr BothRounds kBothRounds[] = {{&kP503Round1, &kP503, 16},
                                             {&kP751Round1, &kP751, 24}};

// Returns null unless the set is one of such a pair.
inline const BothRounds* RoundsOf(const ParameterSet& set) {
  for (const BothRounds& rounds : kBothRounds) {
    if (&set == rounds.first || &set == rounds.last) return &rounds;
  }
  return nullptr;
}

inline bool IsRound1(const ParameterSet& set) {
  return RoundsOf(set) != nullptr && RoundsOf(set)->first == &set;
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_SIKE_ROUND1_H_
