// This file defines the prime p503 and its parameter sets. The generators are
// from the SIKE specification.

#ifndef ISOKEX_CORE_SIDH_PRIMES_P503_H_
#define ISOKEX_CORE_SIDH_PRIMES_P503_H_

#include "core/sidh/parameter_set.h"
#include "core/sidh/primes/p503_adx.h"

namespace isokex::sidh {

using P503 = SidhPrime<250, 159>;

// These are bases of the 2^e2-torsion and the 3^e3-torsion.
namespace p503 {
// clang-format off
inline constexpr TripleWords kBasis2 = {{
    {Hex("2ed31a03825fa14bc1d92c503c061d843223e611a92d7c5fbec0f2c915ee7eee"
         "73374df6a1161ea00cdcb786155e21fd38220c3772ce670bc68274b851678"),
     Hex("1ee4e4e9448fbbab4b5baef280a99b7bf86a1ce05d55bd603c3ba9d7c08fd8de"
         "7968b49a78851ffbc6d0a17cb2fa1b57f3babef87720dd9a489b5581f915d2")},
    {Hex("325cf6a8e2c6183a8b9932198039a7f965ba8587b67925d08d809dbf9a69de1b"
         "621f7f134fa2dab82ff5a2615f92cc71419fffaaf86a290d604ab167616461"),
     Hex("3e7b0494c8e60a8b72308ae09ed34845b34ea0911e356b77a11872cf7feeff74"
         "5d98d0624097bc1ad7cd2adf7ffc2c1aa5ba3c6684b964fa555a0715e57db1")},
    {Hex("3d24cf1f347f1da54c1696442e6afc192cee5e320905e0eab3c9d3fb595ca26c"
         "154f39427a0416a9f36337354cf1e6e5aedd73df80c710026d49550ac8ce9f"),
     Hex("6869ea28e4cee05dcee8b08acd59775d03daa0dc8b094c85156c212c23c72cb2"
         "ab2d2d90d46375aa6d66e58e44f8f219431d3006fded7993f51649c029498")},
}};
inline constexpr TripleWords kBasis3 = {{
    {Hex("32d03fd1e99ed0cb05c0707af74617cbea5ac6b75905b4b54b1b0c2d73697840"
         "155e7b1005efb02b5d02797a8b66a5d258c76a3c9ef745cece11e9a178badf"),
     Hex("0")},
    {Hex("39014a74763076675d24cf3fa28318dac75bcb04e54addc6494693f72ebb7da7"
         "dc6a3bbcd188dad5bece9d6bb4abdd05db38c5fbe52d985dcaf74422c24d53"),
     Hex("0")},
    {Hex("c1465fd048ffb8bf2158ed57f0cfff0c4d5a4397c7542d722567700fdbb8b282"
         "5cab4b725764f5f528294b7f95c17d560e25660ad3d07ab011d95b2cb522"),
     Hex("288165466888be1e78db339034e2b8c7bdf0483bfa7ab943dfa05b2d17123179"
         "16690f5e713740e7c7d4838296e67357dc34e3460a95c330d5169721981758")},
}};
inline constexpr TripleWords kCompressedBasis2 = {{
    {Hex("1b3b05b5b16ab751539381bc40c380bbca4c51f83be1a133c120ff512af82fd1"
         "b48dc301a68cbf26cb9cb9168276922641449a235ef7de9ebe4bf6195ae5bc"),
     Hex("8eb09019a3b1e83624f58a80a2f3b0dcc51ccad5e184b9ae75909cf081d4905b"
         "1da2cc0fcaa5534e63cf4376017f91b04770db0747bde00d867812667c39d")},
    {Hex("127e2a93acc146dbaff1736c05a6abc1d7a2047acac67d8376664f752bf0c165"
         "bc83591a13345294684ca7905472fb7b42cf74279a103c1160a9079897f7fe"),
     Hex("1d4e448a987a387135e53ae756d50bfe338041156e468df8496fac2fee3159d5"
         "4e45a77375ee61ce7a424dedf5e8cd76be3081ea3a0f82adf1dc7a27fed74")},
    {Hex("1ed5a3856af031a9f37c2b74301ab48806000b840b5ed2ce216dda4ba4e182fa"
         "9c323a470100de379c00923a7a6773f2cfdde9fb645fc3989dbc053d8e2c7d"),
     Hex("948fcdc0efc46b38b8f7ed2cb5680ad864615302c29d918e2efd2d317db130ac"
         "1badcacc460e7b9888640b304ff9e0d0fa616be343270af1d8be1829461eb")},
}};
inline constexpr TripleWords kCompressedBasis3 = {{
    {Hex("3baa0e33084960851b2bb68cf94538c43cfa2b2b296274cd9152844b843fcef1"
         "2839e7e2ad41a90134a0dec1d94b530fb5a80fddae6368c29e5cf843265ab3"),
     Hex("29ece7e26371d6655304a6b910da930db682f5b3d1c4c529677609035c8d78df"
         "285757cb2575fcd2eec2fb7edc995788693e21ce005b62e8a8c2cb75a3b01f")},
    {Hex("3baa0e33084960851b2bb68cf94538c43cfa2b2b296274cd9152844b843fcef1"
         "2839e7e2ad41a90134a0dec1d94b530fb5a80fddae6368c29e5cf843265ab3"),
     Hex("167a0d5f1dac47faf2c2172166ca3d0de573d2c7acb8e9e9a0e5d11eb55a27cc"
         "d7a8a834da8a032d113d04812366a87796c1de31ffa49d17573d348a5c4fe0")},
    {Hex("264cbc7895ff5beed9e74868e7c16a90c73fff80f0e8a0e806bc315c24ba51ae"
         "9a3420a8c0ff491c72ec37911ad5d091dbb1fc9fcf2360ad730eded5b4f2e1"),
     Hex("0")},
}};
inline constexpr KeyPairing kKeyPairings[] = {
    {"", 2,
     Hex("151998425f76bea01c20e6f76092de34163943cc4ac0479913da37da3cc0935a"
         "0ccda3028c6cda5d8950c84edea355cb6ca32ce57cdcde710448bf900015c8")},
    {"_COMPRESSED", 2,
     Hex("16f1f7cb02e61bdb92a0387660945abfd1dfddec0746dfdef5e09b8fb020c461"
         "8d75c5151d33281aad65b5a6f168144ce7b08d54b18de903dd726076822fc4")},
    {"_ROUND1", 2,
     Hex("383161383b46bd47a92d43156fa41f406cccd2170e82dee1fd18fa7e344f8eec"
         "67e94f5e849a5ab18b47336e0b7e0e0b7c4a6f63391bbe1f896e5aec30d871")},
    {"", 3,
     Hex("3fe3d9508252bbe60e051c978df3f70d9001bfcb675026196eaee795c973f697"
         "6f8055517177a5b2e1a6620b32900a35f205103b5648a54bdc7ca75f50362c")},
    {"_COMPRESSED", 3,
     Hex("2bbe6423e2e959eafd306e265f2eef1dfa589695ffa00d7328462a5050564989"
         "3aa1282cc2cb826f6adc5b94480cf3fe636780b6016a48d8cbfab3fed0008e")},
};
// clang-format on
}  // namespace p503

inline constexpr ParameterSet kP503 = {
    .prime_name = "p503",
    .instances = kInstances<P503, SikeParts>,
    .edition = kSikeEdition,
    .bases = {p503::kBasis2, p503::kBasis3},
    .key_pairings = p503::kKeyPairings,
    .elligator_u = 2,
    .known_j = {0xbd1107a2fb5aefc7, 0x1a20bd6820f56531},
    .subfield_bases = {p503::kCompressedBasis2, p503::kBasis3},
    .message_bytes = 24,
};

inline constexpr ParameterSet kP503Compressed = {
    .prime_name = "p503",
    .instances = kInstances<P503, SikeParts>,
    .edition = kCompressedSikeEdition,
    .bases = {p503::kCompressedBasis2, p503::kCompressedBasis3},
    .key_pairings = p503::kKeyPairings,
    .elligator_u = 2,
    .known_j = {0x95f22149b945a2e4, 0xfd584b894ab24972},
    .subfield_bases = {p503::kCompressedBasis2, p503::kBasis3},
    .message_bytes = 24,
    .ephemeral_bits = 250,
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_PRIMES_P503_H_
