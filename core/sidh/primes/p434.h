// This file defines the prime p434 and its parameter sets. The generators are
// from the SIKE specification.

#ifndef ISOKEX_CORE_SIDH_PRIMES_P434_H_
#define ISOKEX_CORE_SIDH_PRIMES_P434_H_

#include "core/sidh/parameter_set.h"
#include "core/sidh/primes/p434_adx.h"

namespace isokex::sidh {

using P434 = SidhPrime<216, 137>;

// These are bases of the 2^e2-torsion and the 3^e3-torsion.
namespace p434 {
// clang-format off
inline constexpr TripleWords kBasis2 = {{
    {Hex("3ccfc5e1f050030363e6920a0f7a4c6c71e63de63a0e6475af621995705f7c84"
         "500cb2bb61e950e19eab8661d25c4a50ed279646cb48"),
     Hex("1ad1c1cae7840edda6d8a924520f60e573d3b9dfac6d189941cb22326d284a88"
         "16cc4249410fe80d68047d823c97d705246f869e3ea50")},
    {Hex("c7461738340efcf09ce388f666eb38f7f3afd42dc0b664d9f461f31aa2edc6b4"
         "ab71bd42f4d7c058e13f64b237ef7ddd2abc0deb0c6c"),
     Hex("25de37157f50d75d320dd0682ab4a67e471586fbc2d31aa32e6957fa2b2614c4"
         "cd40a1e27283eaaf4272ae517847197432e2d61c85f5")},
    {Hex("f37ab34ba0cead94f43cdc50de06ad19c67ce4928346e829cb92580da84d7c36"
         "506a2516696bbe3aeb523ad7172a6d239513c5fd2516"),
     Hex("196ca2ed06a657e90a73543f3902c208f410895b49cf84cd89be9ed6e4ee7e8d"
         "f90b05f3fdb8bdfe489d1b3558e987013f9806036c5ac")},
}};
inline constexpr TripleWords kBasis3 = {{
    {Hex("8664865ea7d816f03b31e223c26d406a2c6cd0c3d667466056aae85895ec3736"
         "8bfc009dfafcb3d97e639f65e9e45f46573b0637b7a9"),
     Hex("0")},
    {Hex("12e84d7652558e694bf84c1fbdaaf99b83b4266c32ec65b10457bcaf94c63eb0"
         "63681e8b1e7398c0b241c19b9665fdb9e1406da3d3846"),
     Hex("0")},
    {Hex("1cd28597256d4ffe7e002e87870752a8f8a64a1cc78b5a2122074783f51b4fde"
         "90e89c48ed91a8f4a0ccbacbfa7f51a89ce518a52b76c"),
     Hex("147073290d78dd0cc8420b1188187d1a49dbfa24f26aad46b2d9bb547dbb6f63"
         "a760ecb0c2b20be52fb77bd2776c3d14bcbc404736ae4")},
}};
inline constexpr TripleWords kCompressedBasis2 = {{
    {Hex("2f757834ca38e9a149ee9aa469f5f7044f21e0ffc2212177c82d7c3d452068f1"
         "559130263ce33e3bed841e332d937fab2bc089e57bda"),
     Hex("123ee239322133d147deeb520b4a0aac93ccd6e3505f6b8b5e30795a01c01ee1"
         "185cbf10f5a9420e1aa3eaf6013ff0232202a614d2ae")},
    {Hex("1f23cf1b907edebdb6bc4ab18c1e62ca20ea3437d5d58ec34981f17d2cfaec24"
         "4241d8494af8ac8c1a359a0ba41676f2e0b4d0605c092"),
     Hex("98667831535e5e02562db217bd86f84b9830aad60641454ae862502180913e17"
         "98d613d596760ae93f0c143fd6438e99d2a501379355")},
    {Hex("98a2f720085c56a0bee73ec958da5ee05c6c4e99e0c500c7c2edff10a43356ff"
         "83f1d082b5cf6d37f0bf7857671178fa05e09636f391"),
     Hex("1e1e1ad8568a69c98e3056bccf9d30b173824682af0462e0da7666626e399e42"
         "8e8737cbe44e6a8c045332e6935c269b709f31dd34330")},
}};
inline constexpr TripleWords kCompressedBasis3 = {{
    {Hex("f71fb8fc6f964822d12d074481812956404096d7a1b9f6a36cd0dac0ba3a0d05"
         "fef8de7c9349a293aa509f917803b3312818e432a58c"),
     Hex("22d55e6bb29677f76c41a57a67c327af70e7032ddc3fbe5988d76982e32acdbb"
         "e9af02efc1e0e7ead887a8c19b849170e15e7aa0d797e")},
    {Hex("f71fb8fc6f964822d12d074481812956404096d7a1b9f6a36cd0dac0ba3a0d05"
         "fef8de7c9349a293aa509f917803b3312818e432a58c"),
     Hex("6c9405c49dced859bbc2a1ea42400cf4e07fe7aeaa81828e9044ad1cd5324416"
         "50fd103e1f18152778573e647b6e8f1ea1855f28681")},
    {Hex("1606c450113a835a7a52f6a6a70c86d9225ddb1d8a858748bf544890b1610299"
         "bff5f715d56438d0c69fa211284a8149c3edfb42c18fd"),
     Hex("0")},
}};
inline constexpr KeyPairing kKeyPairings[] = {
    {"", 2,
     Hex("189cbb951be45a9d1740c6096c6f6101ff05b141ea0d6920b93a2b60747121aa"
         "94ebdabf64b6e63df6154489857c535c707e6331114a2")},
    {"_COMPRESSED", 2,
     Hex("22577e6ec05ea3b5689a9df0bfb38e696f088e8d5e75bf9c736a92f4a7aaa6bf"
         "e8034d243b871e5c93070bb7e904a923c2d8790329f93")},
    {"", 3,
     Hex("a9159014dc8d63bed622715060fdbc2f695173d8d4dfd5433ff1418f898a72fb"
         "23ed5be2b79c01f0978202b85c229313a6e97aa80c80")},
    {"_COMPRESSED", 3,
     Hex("144f37e3b9737ae5e9721d6953e9d90cb6f80266a47581ce617d8c38b6ac4a4a"
         "106ac10ba62ab0141dfec3bae2c88a1fb426b6ad970e8")},
};
// clang-format on
}  // namespace p434

inline constexpr ParameterSet kP434 = {
    .prime_name = "p434",
    .instances = kInstances<P434, SikeParts>,
    .edition = kSikeEdition,
    .bases = {p434::kBasis2, p434::kBasis3},
    .key_pairings = p434::kKeyPairings,
    .elligator_u = 2,
    .known_j = {0x33e168e0ba67e42b, 0xdee321ea70940ab9},
    .subfield_bases = {p434::kCompressedBasis2, p434::kBasis3},
    .message_bytes = 16,
};

inline constexpr ParameterSet kP434Compressed = {
    .prime_name = "p434",
    .instances = kInstances<P434, SikeParts>,
    .edition = kCompressedSikeEdition,
    .bases = {p434::kCompressedBasis2, p434::kCompressedBasis3},
    .key_pairings = p434::kKeyPairings,
    .elligator_u = 2,
    .known_j = {0x09e50361873a5b92, 0x899be9bf1a206fdb},
    .subfield_bases = {p434::kCompressedBasis2, p434::kBasis3},
    .message_bytes = 16,
    .ephemeral_bits = 215,
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_PRIMES_P434_H_
