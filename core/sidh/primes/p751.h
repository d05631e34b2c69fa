// This file defines the prime p751 and its parameter sets. The generators are
// from the SIKE specification, and for 2016 from Costello, Longa and Naehrig.

#ifndef ISOKEX_CORE_SIDH_PRIMES_P751_H_
#define ISOKEX_CORE_SIDH_PRIMES_P751_H_

#include "core/sidh/parameter_set.h"
#include "core/sidh/primes/p751_adx.h"

namespace isokex::sidh {

using P751 = SidhPrime<372, 239>;

// These are bases of the 2^e2-torsion and the 3^e3-torsion.
namespace p751 {
// clang-format off
inline constexpr TripleWords kBasis2 = {{
    {Hex("4514f8cc94b140f24874f8b87281fa6004ca5b3637c68ac0c0bdb29838051f38"
         "5fbbcc300bbb24bfbbf6710d7dc8b29acb81e429bd1bd5629ad0ecad7c90622f"
         "6bb801d0337ee6bc78a7f12fdcb09decfae8bfd643c89c3bac1d87f8b6fa"),
     Hex("158abf500b5914b3a96ced5fdb37d6dd925f2d6e4f7fea3cc16e108575407773"
         "7ea6f8cc74938d971da289dcf2435bcac1897d2627693f9bb167dc01be34ac49"
         "4c60b8a0f65a28d7a31ea0d54640653a8099ce5a84e4f0168d818af02041")},
    {Hex("1723d2bfa01a78bf4e39e3a333f8a7e0b415a17f208d3419e7591d59d8abdb7e"
         "e6d2b2dfcb21ac29a40f837983c0f057fd041ad93237704f1597d87f074f6829"
         "61a38b5489d1019924f8a0ef5e4f1b2e64a7ba536e219f5090f76276290e"),
     Hex("2569d7eafb6c60b244ef49e05b5e23f73c4f44169a7e02405e90ceb680cb0756"
         "054ac0e3dce95e2950334262cc973235c2f87d89500bcd465b078bd0debdf322"
         "a2f86aedfdcfee65c09377efba0c5384dd837bedb710209fbc8ddb8c35c7")},
    {Hex("6066e07f3c0d964e8bc963519fac8397df477aea9a067f3be343bc53c883af29"
         "ccf008e5a30719a29357a8c33eb3600cd078af1c40ed5792763a4d213ebde44c"
         "c623195c387e0201e7231c529a15af5ab743ee9e7c9c37af3051167525bb"),
     Hex("50e30c2c06494249bc4a144eb5f31212bd05a2af0cb3064c322fc3604fc5f5fe"
         "3a08fb3a02b05a48557e15c992254ffc8910b72b8e1328b4893cdcfbfc003878"
         "881ce390d909e39f83c5006e0ae979587775443483d13c65b107fada5165")},
}};
inline constexpr TripleWords kBasis3 = {{
    {Hex("605d4697a245c394b98024a5554746dc12ff56d0c6f15d2f48123b6d9c498eee"
         "98e8f7cd6e216e2f1ff7ce0c969cca29caa2faa57174ef985ac0a50426001876"
         "0e9fdf67467e20c13982ff5b49b8beab05f6023af873f827400e453432fe"),
     Hex("0")},
    {Hex("5bf9544781803cbd7e0ea8b96d934c5cbca970f9cc327a0a7e4dad931ec29baa"
         "8a854b8a9fde5409af96c5426fa375d99c68e9ae714172d7f04502d45307fa48"
         "39f39a28338bbafd54a461a535408367d5132e6aa0d3da6973360f8cd0f1"),
     Hex("0")},
    {Hex("55e5124a05d4809585f67fe9ea1f02a06cd411f38588bb631bf789c3f98d1c33"
         "25843bb53d9b011d8bd1f682c0e4d8a5e723364364e40dad1b7a476716ac7d1b"
         "a705ccdd680bfd4fe4739cc21a9a59ed544b82566bf633e8950186a79fe3"),
     Hex("5ac57eafd6cc7569e8b53a148721953262c5b404c143380adcc184b6c21f0caf"
         "e095b7e9c79ca88791f9a72f1b2f3121829b2622515b694a16875ed637f421b5"
         "39e66f2fef1ce8dcefc8aea608055e9c44077266ab64611bf851ba06c821")},
}};
inline constexpr TripleWords kCompressedBasis2 = {{
    {Hex("2daa34e43b704940549a6bd34f336869e9e39594567dc5d1d11473a0905ef38a"
         "10fc52bcce8c6626db3a14473a2dabc9a0ae65635619590e3739aec257278d27"
         "a1842dcf41daab8c9dc1785e4b51bdc11212a65daaf6413e0b4b01424d5d"),
     Hex("7c5ad0c24608f54e811a18b6c2c38fb00a8f10fbc51ab3c3b016a98367cb1ce8"
         "9fc125831109517f405517f588ffcb221d8683750f2d59c8d8a4a35d14ba6b89"
         "4515bd7e8565cd5f779faffb24c27c9e87ffd650ef5d6b1a59d62367e02")},
    {Hex("2f429823758da73cc0813c8d2a155539422cc3626f960894a5f0c80eb8162757"
         "bb4f9973b0ad3be80434d2f2274bb2b67382e963f75d095a7f4b2117d03587a0"
         "253abfece7dac3d05ef9b771d1aef9ca904cedbfe5dd06bdb9721b084f9f"),
     Hex("1ef0f6acd9206bd571762e80c1ca9a70620469cb8674dc960daa92b8dbf43567"
         "47c98cf6cf5fc3868d66a81c8770d1ff1e2464e8d16232e0f2ab97a4502523e8"
         "6e45695747d7549de8dce950c871422f4ad1c910b7289d03afdf60f82f6")},
    {Hex("1f0cfc5861693969f69e0bb690db3f6f7028ccb78eee62759e5494cf24dd0073"
         "92d4526946db5b8561929b49996dd22b1ae8d8d7f05f9bec60f6750b56a077f5"
         "066ed3c9f67c89dbe517b99f7a175868ad6e192470e618fbed50f5eddd87"),
     Hex("15fd8097aca69ab4f1406445749e9743f4401a40e03bad039aa3e55803ac88e8"
         "d7ae9acb6068105ad134e03279151a1be24582cef06503295ceb3f278799d02e"
         "3c8ee0eb62bebfe133f8e31f83c4b4cd60937dd1d19183a7ab9f04ff9af6")},
}};
inline constexpr TripleWords kCompressedBasis3 = {{
    {Hex("49e719883ee7671dc6b2e480c96cf1b388893e510957a2ba76cb65916ad76751"
         "440fe9a2ed542c82b09a7e81be0697a1d7e9d6efec6619caac929bde6eb63af3"
         "79df8f290bbdae3e8ece23c125e9bab87aa5f1248050da1af4f40b74b755"),
     Hex("3f9ed27341591d5dd702cce4fcb01e8732a6f6881d1364401ea13a01327a6720"
         "d92a6d062810ec2389d3042aee763284a9f0e01df8bf822799a983967e5c11a8"
         "68e503d655453dd1486606b94d1bd783ba3e7f21929d05b00dde66ff39c5")},
    {Hex("49e719883ee7671dc6b2e480c96cf1b388893e510957a2ba76cb65916ad76751"
         "440fe9a2ed542c82b09a7e81be0697a1d7e9d6efec6619caac929bde6eb63af3"
         "79df8f290bbdae3e8ece23c125e9bab87aa5f1248050da1af4f40b74b755"),
     Hex("304702ceb5c2f0b4b99ccad5dfb666db825d662a3a34a40e79c69ceab5fc7374"
         "c1efa6f1a465f7c90cb245cd8a32bc2b560f1fe207407dd866567c6981a3ee57"
         "971afc29aabac22eb799f946b2e4287c45c180de6d62fa4ff2219900c63a")},
    {Hex("193e2242dbeffd93026070f635b47345905855c22f212e26946ed8c84dfb38c5"
         "92adc076400a788dee67d646270664d4bff778c484460250ae9305d89bf38322"
         "39b138d6d099ad26b99c5c83ce75c20cdb7f3fa01029ede53e4ab3b4dfd6"),
     Hex("0")},
}};
inline constexpr TripleWords kBasis2Of2016 = {{
    {Hex("3e82027a38e9429c8d36ff46bcc93fa23f89f6be06d2b1317ad90438621783fd"
         "b7a4ad3e83e86cae096d5db822c98e561e008fa0e3f3b9ac2f40c56d6fa4a58a"
         "20449af1f1335661d14ab7347693632646086ce3acd54b0346f5cce233e9"),
     Hex("0")},
    {Hex("3163d2c7be32cb76036898741f9d45c0757a65f45075571d1d8ed2b3865f5697"
         "e37566b9488e773e8d17ec4055df6059e1ff705f1c0c4653d0bf3a92905b5a75"
         "dfbb650e0ecca99e2eb548cb896c9cd9b9f7931c532ab4fcb90a331dcc16"),
     Hex("0")},
    {Hex("0"),
     Hex("5dcd3a80752b0dc0da655255d265af44e29e10e44caeb8f249956f277387f6da"
         "b2c1ad818e2c3b925823bff9bf61cd93d055e8682e4d7b1f17a219f2a98b98f4"
         "d3674368982d7e640026a587fa9e66b2dc64a0e709781f5be2f76f8c1cf3")},
}};
inline constexpr TripleWords kBasis3Of2016 = {{
    {Hex("2f1d80ef06ef960a01ab8ff409a2f8d5bce859ed725de145fe2d525160e0a3ad"
         "8e17b9f9238cd5e69cf26df237429bd3778659023b9ecb610e30288a7770d378"
         "5aaaa4d646c576aecb94b919aeedd9e1df566c1d26d376ed2325dcc93103"),
     Hex("0")},
    {Hex("40c85452f02c78088ef407c6d2c38c8cf81c02c4e4ea27089a3a849a879636e8"
         "0d0259fea8ea0e05f992dc06416652dc8879a6fdc461349ef1cfd775888f2c87"
         "a5555b29b93a8951346b46e65112261e20a993e2d92c8912dcda2336cefc"),
     Hex("0")},
    {Hex("0"),
     Hex("12a7e267de56bc37649bd4677c289acfba710fd6b2e4cfc8d9e0a14e804272df"
         "63558cf724919afdca5ca025cd23845806af644a79905f8471dd8464c327a1b8"
         "fec3a972c6013ffd4b59323c9fe07381c754514d1580b6db4dcea7ba2f6e")},
}};
inline constexpr KeyPairing kKeyPairings[] = {
    {"", 2,
     Hex("60d6b115e036584974567f5c70be42fd4658fdeb809cd98904d97fd048ee509f"
         "5a121ce3578df8a4730d0e1da47dedca3b807980de5e557ec12311dc596534b5"
         "7f7f04d4c35eb07f33f5d50b4a32108e28273044612e726c8a4590d481e8")},
    {"_COMPRESSED", 2,
     Hex("3a68d0a28ddefb8c1306f406479820955a37fb4986b5fa0272ff06e7f9a28f00"
         "88143839ed4997f6349fbf4eb8c27377b06d4e25a1b44574bb83f61ec7bfe2c0"
         "ef393d56ff6ddb075b87109b20cd9b05616a7c90b2a0025f39bac194cfa9")},
    {"_ROUND1", 2,
     Hex("44c7ef77a91fccfdc5a28358e5aa9405bbdc806c0c936c7d23d156ad92e12f56"
         "d720f72a5637863f3091117c707fd3085d8061ca59e546057826e2f8eb4b6eb6"
         "6621ce1ff0db6e77db0cadb316a9c71b26b78bd40bae8f69387f05cf0a95")},
    {"", 3,
     Hex("17265b9d6cf187c5503ea76209cc46a8dce993fa8d5e8eb00e590b23bf7ea66e"
         "eebf7e58905d4a8139ee8b1bcb23e17de2e05fc76d7c9aca9952bd05c817527a"
         "d531c1c6bd00c90e2bea3baea4200cf1e4928f0a05201a311c675ae412ec")},
    {"_COMPRESSED", 3,
     Hex("6bac3c21d7e7937cac8a4fab491e93d0a726da39e58a7559a8e9f8c86af1bba2"
         "edfd5c8ed031acba56fbf88c34d5554acf3eee7cddf53075025a3cc711c7ed3d"
         "86dbc76de97e67438315037da654a2048b9d6329238b16d571a1f1a5dad8")},
    {"_2016", 3,
     Hex("12a10c826cafe0bfd06978f33c31dd31885aeec350c885cc3ebfdb74254fbbc9"
         "d24d7271b4a8603ad17ac1b93e19ec6701b730bae1a91bcb75858836bb60a32b"
         "b5cf4795dbbd2fb5131ca559d00ed6b627e134038dee1a889cc8ee3e70fb")},
};
// clang-format on
}  // namespace p751

inline constexpr ParameterSet kP751 = {
    .prime_name = "p751",
    .instances = kInstances<P751, SikeParts>,
    .edition = kSikeEdition,
    .bases = {p751::kBasis2, p751::kBasis3},
    .key_pairings = p751::kKeyPairings,
    .elligator_u = 4,
    .known_j = {0x01b2150ce5c324ed, 0xbeb5767ec0ce7685},
    .subfield_bases = {p751::kCompressedBasis2, p751::kBasis3},
    .message_bytes = 32,
};

inline constexpr ParameterSet kP751Compressed = {
    .prime_name = "p751",
    .instances = kInstances<P751, SikeParts>,
    .edition = kCompressedSikeEdition,
    .bases = {p751::kCompressedBasis2, p751::kCompressedBasis3},
    .key_pairings = p751::kKeyPairings,
    .elligator_u = 4,
    .known_j = {0xb4218e89f0bc084e, 0x406456c8d5e2c240},
    .subfield_bases = {p751::kCompressedBasis2, p751::kBasis3},
    .message_bytes = 32,
    .ephemeral_bits = 376,
};

inline constexpr ParameterSet kP751Of2016 = {
    .prime_name = "p751",
    .instances = kInstances<P751, PartsOf2016>,
    .edition = kEditionOf2016,
    .bases = {p751::kBasis2Of2016, p751::kBasis3Of2016},
    .key_pairings = p751::kKeyPairings,
    .elligator_u = 4,
    .known_j = {0x7fb691e8a30796b1, 0x07f3ede86adbcaca},
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_PRIMES_P751_H_
