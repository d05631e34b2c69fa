// This file defines the prime p610 and its parameter sets. The generators are
// from the SIKE specification.

#ifndef ISOKEX_CORE_SIDH_PRIMES_P610_H_
#define ISOKEX_CORE_SIDH_PRIMES_P610_H_

#include "core/sidh/parameter_set.h"
#include "core/sidh/primes/p610_adx.h"

namespace isokex::sidh {

using P610 = SidhPrime<305, 192>;

// These are bases of the 2^e2-torsion and the 3^e3-torsion.
namespace p610 {
// clang-format off
inline constexpr TripleWords kBasis2 = {{
    {Hex("1b368bc6019b46cd802129209b3e65b98bc64a92bc4db2f9f3ac96b97a1b9c12"
         "4df549b528f18beecb1666d27d47530435e84221272f3a97fb80527d8f8a359f"
         "8f1598d365744ca3070a5f26c"),
     Hex("1459685dca7112d1f6030dbc98f2c9cbb41617b6ad913e6523416ccbd8ed9c78"
         "41d97df83092b9b3f2af00d62e08dad8fa743cbcccc1782be0186a3432d3c97c"
         "37ca16873bede01f0637c1aa2")},
    {Hex("25da39ec90cdfb9bc0f772cda52cb8b5a9f478d7af8dbba0aeb3e52432822dd8"
         "8c38f4e3aec0746e56149f1fe89707c77f8ba4134568629724f4a8e34b06bfe5"
         "c5e66e0867ec38b283798b8a"),
     Hex("2250e1959256ae502428338cb4715399551aec78d8935b2dc73fcdcfbdb1a011"
         "8a2d3ef03489ba6f637b1c7fee7e5f31340a1a537b76b5b736b4cdd284918918"
         "e8c986fc02741fb8c98f0a0ed")},
    {Hex("1b36a006d05f9e370d5078cca54a16845b2bff737c865368707c0dbbe9f5a62a"
         "9b9c79adf11932a9fa4806210e25c92db019cc146706dfbc7fa2638ecc4343c1"
         "e390426faa7f2f07fda163fb5"),
     Hex("183c9abf2297ca69699357f58fed92553436bbeba2c3600d89522e7009d19ea5"
         "d6c18cff993aa3aa33923ed93592b0637ed0b33adf12388ae912bc4ae4749e2d"
         "f3c3292994dcf37747518a992")},
}};
inline constexpr TripleWords kBasis3 = {{
    {Hex("1587822e647707ed4313d3be6a811a694fb201561111838a0816bfb5dec625d2"
         "3772de48a26d78c04eeb26ca4a571c67ce4dc4c620282876b2f2fc2633ca548c"
         "3ab0c45cc991417a56f7fefeb"),
     Hex("0")},
    {Hex("14e647cb19b7eaaac640a9c26b9c26db7deda8fc9399f4f8ce620d2b2200480f"
         "4338755ae16d0e090f15ea1882166836a478c6e161c938e4eb8c2dd779b45ffd"
         "d17dcdf158af48de126b3a047"),
     Hex("0")},
    {Hex("1db73bc2de666d24e59af5e23b79251ba0d189629ef87e56c38778a448face31"
         "2d08edfb876c3fd45ecf3746d96e2cadbba08b1a206c47ddd93137059e34c90e"
         "2e42e10f30f6e5f52ded74222"),
     Hex("1b2c30180daf5d91871555ce8efec76a4d521f877b754311228c7180a3e2318b"
         "4e7a00341ff99f34e35bf7a1053ca76fd77c0afae38e2091862ab4f1dd4c8d9c"
         "83de37acba6646edb4c238b48")},
}};
inline constexpr TripleWords kCompressedBasis2 = {{
    {Hex("181858998c9aa9597f380dc28abf6173f83f84a8fd45b0205b42bceffeb609f1"
         "1b084205ec9f17599b72156752be0d8931686bfb9a6582ee8d23460dedf110bc"
         "4e0e92734cec7d75ec902001d"),
     Hex("1d339c0ce6b50439456960903a352b207bdbf7ed2188d1f242d8f96be97dc4fd"
         "ab9fe77a7cb98619f53292b44ebe7e26a0344e8e3e184b43578ce0dca512d5d0"
         "89efe77d25dcdf3b81c74b30")},
    {Hex("1aaaf04fffa0e920a9d57b705a019428fcdc7519ad382a3c2452c47cb0958477"
         "dda6d112f803f0b0f93c1189a79dc856f653263e111a35c21d5a9ff833915f8a"
         "6aeaba65b1d4949e2c555b554"),
     Hex("32b70a9ec1ed3130313feb141828f3659af973ac42ac8c4efa89ac250a5c978c"
         "29da9d071606eafebfdbd97a53548df9b5b860c2aaef8403cf021dcec87ee0c5"
         "12f5d9acbeecb66c11e5afe7")},
    {Hex("13979f57af9d5e76765cd95cf685be36d3f3ea6dbadaaa9f16ee7cc741f593a2"
         "fbcd5d24b09aecb20256455e0da41ca942224b06103ad1b10267abc590ab8d90"
         "e8cda39734ab33cfabb3ac133"),
     Hex("1bb80fa134385e8fa1abb9587609f59c2bb8955056bf18460451d86cdebf0b1a"
         "e5199f138493f5016e5c22740640452511a4e3a1f3eda6aa5ed0d3ac37615e26"
         "ab80f6df22b656dcba22838c1")},
}};
inline constexpr TripleWords kCompressedBasis3 = {{
    {Hex("56dae1de4a1965947d689c6d0f08f04134f8c8d11cd3f93868e827df93c580bd"
         "f781ed32a38927521b638ccc4e946aefb179ebb0b0f185bd80097afe4242c7be"
         "b46ab1bac8fb3ae911a231d2"),
     Hex("c193156a8aa1aa9efc29b43c325a9bdfa0cf7f6abadcd916228702736ff7f11f"
         "c969eda6dcb3ad02a97bf7d35113f2496f64ec6810fb1136f9abac797670280e"
         "6b6b6c0f730ba76a863f636a")},
    {Hex("56dae1de4a1965947d689c6d0f08f04134f8c8d11cd3f93868e827df93c580bd"
         "f781ed32a38927521b638ccc4e946aefb179ebb0b0f185bd80097afe4242c7be"
         "b46ab1bac8fb3ae911a231d2"),
     Hex("1ba6391fdf6ee662355be24507ffb171a6ff4a5bfe00ae62ee208f73841805cc"
         "8e0f0c287914e52fd5684082caeec0db6909b1397ef04eec906545386898fd7f"
         "1949493f08cf4589579c09c95")},
    {Hex("1797211f860c72269af31332523e005da5d6e2fa48227319beec8955a8e3eca2"
         "3c590735a275d333351d1bd7c41d5b2a52ac5b7584d9a17d8e0aa956e1c47b32"
         "0ec98b946dcf3f899802b26a"),
     Hex("0")},
}};
inline constexpr KeyPairing kKeyPairings[] = {
    {"", 2,
     Hex("9abbae2799ed9930abcb5c6c5edd9b8250e13b919a2500c185e0a73ad63ff104"
         "d87bebcda60dc6e528ef68ffabeeda10cb5e89abbddd56b2b409fb5fcfdd0e6f"
         "e86808385899bd302bb4dd82")},
    {"_COMPRESSED", 2,
     Hex("1368ba5fe801d7c8475e772ee18743bb97997f5c8f0892f8814a14b52a6411a4"
         "489107313bde9cbd78dc65dd72ff4472e09c401648335f99e993c0972063994d"
         "ee9be10d655a4d8257dea1f45")},
    {"", 3,
     Hex("13af442d96a4edc65cb0ef3c29726e8481dcf1a0417b9f6fc2cd89f7b6768f5f"
         "efc82fb12a47494a35ef0c804f2c623f31f38c0810e73f2ac7ef7389bcf3f368"
         "ce00077e0e16dc2d4e01ad557")},
    {"_COMPRESSED", 3,
     Hex("13af1e171f85f3e9e38ca96d53b512d9ab8f18c19d2a77c32c999c56ab03054d"
         "83e5ea786802eccf0433e2d5b7313de7606b18bdd71cdb4411a9ec25f4ce1554"
         "d75d2e88daf25eada365ded")},
};
// clang-format on
}  // namespace p610

inline constexpr ParameterSet kP610 = {
    .prime_name = "p610",
    .instances = kInstances<P610, SikeParts>,
    .edition = kSikeEdition,
    .bases = {p610::kBasis2, p610::kBasis3},
    .key_pairings = p610::kKeyPairings,
    .elligator_u = 5,
    .known_j = {0x02910435c8f8e49f, 0x73f7a72689be469e},
    .subfield_bases = {p610::kCompressedBasis2, p610::kBasis3},
    .message_bytes = 24,
};

inline constexpr ParameterSet kP610Compressed = {
    .prime_name = "p610",
    .instances = kInstances<P610, SikeParts>,
    .edition = kCompressedSikeEdition,
    .bases = {p610::kCompressedBasis2, p610::kCompressedBasis3},
    .key_pairings = p610::kKeyPairings,
    .elligator_u = 5,
    .known_j = {0xbc188a55660d7702, 0x07dfb8710879d7c0},
    .subfield_bases = {p610::kCompressedBasis2, p610::kBasis3},
    .message_bytes = 24,
    .ephemeral_bits = 299,
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_PRIMES_P610_H_
