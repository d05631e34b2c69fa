#include "keys/files/der.h"

#include <openssl/asn1.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/objects.h>
#include <openssl/pkcs12.h>
#include <openssl/x509.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "core/engine/catalog.h"
#include "core/primitives/ml_kem.h"
#include "keys/files/key_checks.h"

namespace isokex {
namespace {

// This says what the structure's own BIT STRING or OCTET STRING holds.
enum class Inside : uint8_t { kBareKey, kOctetString, kMlKemChoice };

struct Algorithm {
  Suite suite;
  const char* oid;
  Inside public_key;
  Inside private_key;
};

using enum Inside;
// clang-format off
constexpr Algorithm kAlgorithms[] = {
    {Suite::kXWing,              "1.3.6.1.4.1.62253.25722", kBareKey,     kBareKey},
    {Suite::kMlKem768,           "2.16.840.1.101.3.4.4.2",  kBareKey,     kMlKemChoice},
    {Suite::kMlKem1024,          "2.16.840.1.101.3.4.4.3",  kBareKey,     kMlKemChoice},
    {Suite::kX25519,             "1.3.101.110",             kBareKey,     kOctetString},
    // BouncyCastle assigned these.
    {Suite::kSikeP434,           "1.3.6.1.4.1.22554.5.4.1", kOctetString, kOctetString},
    {Suite::kSikeP503,           "1.3.6.1.4.1.22554.5.4.2", kOctetString, kOctetString},
    {Suite::kSikeP610,           "1.3.6.1.4.1.22554.5.4.3", kOctetString, kOctetString},
    {Suite::kSikeP751,           "1.3.6.1.4.1.22554.5.4.4", kOctetString, kOctetString},
    {Suite::kSikeP434Compressed, "1.3.6.1.4.1.22554.5.4.5", kOctetString, kOctetString},
    {Suite::kSikeP503Compressed, "1.3.6.1.4.1.22554.5.4.6", kOctetString, kOctetString},
    {Suite::kSikeP610Compressed, "1.3.6.1.4.1.22554.5.4.7", kOctetString, kOctetString},
    {Suite::kSikeP751Compressed, "1.3.6.1.4.1.22554.5.4.8", kOctetString, kOctetString},
};
// clang-format on

struct Tag {
  int number;
  int of_class = V_ASN1_UNIVERSAL;
  bool constructed = false;
};
constexpr Tag kOctets = {V_ASN1_OCTET_STRING};
constexpr Tag kSequence = {V_ASN1_SEQUENCE, V_ASN1_UNIVERSAL, true};
constexpr Tag kBits = {V_ASN1_BIT_STRING};
constexpr Tag kMlKemSeed = {0, V_ASN1_CONTEXT_SPECIFIC};
// These may follow the key in PKCS#8 (RFC 5958).
constexpr Tag kAttributes = {0, V_ASN1_CONTEXT_SPECIFIC, true};
constexpr Tag kStatedPublicKey = {1, V_ASN1_CONTEXT_SPECIFIC};
constexpr Tag kWrappedPublicKey = {1, V_ASN1_CONTEXT_SPECIFIC, true};

// Takes an element off the front, and returns its content.
std::optional<ByteView> Take(Tag tag, ByteView& der) {
  const uint8_t* content = der.data();
  long size = 0;  // NOLINT(google-runtime-int)
  int number = 0, of_class = 0;
  if (der.empty() ||
      ASN1_get_object(&content, &size, &number, &of_class, std::ssize(der)) !=
          (tag.constructed ? V_ASN1_CONSTRUCTED : 0) ||
      number != tag.number || of_class != tag.of_class) {
    return std::nullopt;
  }
  der = der.subspan(content + size - der.data());
  return ByteView(content, size);
}

// Returns the content, if the bytes are one such element and no more.
std::optional<ByteView> Unwrap(Tag tag, ByteView der) {
  const std::optional<ByteView> content = Take(tag, der);
  return der.empty() ? content : std::nullopt;
}

SecretBytes Wrap(Tag tag, ByteView content) {
  const int size = static_cast<int>(content.size());
  SecretBytes der(ASN1_object_size(tag.constructed, size, tag.number));
  uint8_t* next = der.data();
  ASN1_put_object(&next, tag.constructed, size, tag.number, tag.of_class);
  std::ranges::copy(content, next);
  return der;
}

template <class T>
using Asn1 = std::unique_ptr<T, void (*)(T*)>;

// Returns null unless `parse` takes the bytes.
template <class T, class Parse>
Asn1<T> Parsed(Parse parse, void (*release)(T*), ByteView der) {
  const uint8_t* next = der.data();
  return {parse(nullptr, &next, std::ssize(der)), release};
}

absl::Status OfAnotherAlgorithm(std::string_view name, KeyHalf half) {
  return BadInput("found a ", HalfName(half), " of ", name,
                  ", which isokex has no suite for");
}

absl::StatusOr<const Algorithm*> FindAlgorithm(const ASN1_OBJECT* oid,
                                               KeyHalf half) {
  char text[80] = {};
  OBJ_obj2txt(text, sizeof text, oid, /*no_name=*/1);
  for (const Algorithm& algorithm : kAlgorithms) {
    if (std::string_view(text) == algorithm.oid) return &algorithm;
  }
  switch (OBJ_obj2nid(oid)) {
    case NID_undef:
      return OfAnotherAlgorithm(absl::StrCat("algorithm ", text), half);
    case NID_rsaEncryption:
      return OfAnotherAlgorithm("RSA", half);
    case NID_X9_62_id_ecPublicKey:
      return OfAnotherAlgorithm("EC", half);
    default:
      return OfAnotherAlgorithm(OBJ_nid2ln(OBJ_obj2nid(oid)), half);
  }
}

absl::Status DamagedDer(Suite suite, KeyHalf half) {
  return BadInput("found ", Describe({suite, half}), " whose DER is damaged");
}

// Takes a BIT STRING's content, whose first byte counts the unused bits.
// OpenSSL would clear that many bits of the key, and so make another key of it.
absl::StatusOr<ByteView> PublicKeyInBits(const Algorithm& algorithm,
                                         std::optional<ByteView> bits) {
  if (!bits || bits->empty())
    return DamagedDer(algorithm.suite, KeyHalf::kPublic);
  if (bits->front() != 0) {
    return Refusal(
        Reason::kNonCanonical,
        absl::StrCat("found ", Describe({algorithm.suite, KeyHalf::kPublic}),
                     " whose DER has unused bits, which no key has"));
  }
  if (algorithm.public_key == kBareKey) return bits->subspan(1);
  if (const auto key = Unwrap(kOctets, bits->subspan(1))) return *key;
  return DamagedDer(algorithm.suite, KeyHalf::kPublic);
}

// Reads each form that OpenSSL can write, and returns the seed if there is one.
// No two forms have the same length.
absl::StatusOr<ByteView> ReadMlKemChoice(Suite suite, ByteView inside) {
  const MlKemParameters& sizes =
      suite == Suite::kMlKem768 ? kMlKem768 : kMlKem1024;
  if (inside.size() == MlKemKey::kSeedBytes ||
      inside.size() == sizes.expanded_key_bytes) {
    return inside;
  }
  if (const auto seed = Unwrap(kMlKemSeed, inside);
      seed && seed->size() == MlKemKey::kSeedBytes) {
    return *seed;
  }
  if (const auto octets = Unwrap(kOctets, inside)) {
    if (octets->size() != sizes.expanded_key_bytes + sizes.public_key_bytes)
      return *octets;
    // The provider of Open Quantum Safe puts the public key after the expanded.
    const ByteView expanded = octets->first(sizes.expanded_key_bytes);
    ABSL_RETURN_IF_ERROR(VerifyKeyPair(
        {suite, KeyHalf::kPrivate, {expanded.begin(), expanded.end()}},
        octets->last(sizes.public_key_bytes)));
    return expanded;
  }
  ByteView both = Unwrap(kSequence, inside).value_or(ByteView());
  const std::optional<ByteView> seed = Take(kOctets, both);
  const std::optional<ByteView> expanded = Unwrap(kOctets, both);
  if (!seed || !expanded || seed->size() != MlKemKey::kSeedBytes)
    return DamagedDer(suite, KeyHalf::kPrivate);
  ABSL_ASSIGN_OR_RETURN(const SecretBytes of_seed,
                        FindScheme(suite)->CanonicalPrivateKey(*seed));
  if (of_seed.size() == expanded->size() &&
      CRYPTO_memcmp(of_seed.data(), expanded->data(), of_seed.size()) == 0) {
    return *seed;
  }
  return Refusal(Reason::kBadPrivateKey,
                 "found an ML-KEM private key whose expanded form is not that "
                 "of its seed");
}

absl::StatusOr<ByteView> PrivateKeyInOctets(const Algorithm& algorithm,
                                            ByteView inside) {
  if (algorithm.private_key == kMlKemChoice)
    return ReadMlKemChoice(algorithm.suite, inside);
  // Java 11 leaves out the inner OCTET STRING of an X25519 key.
  if (algorithm.private_key == kBareKey ||
      (algorithm.suite == Suite::kX25519 && inside.size() == 32)) {
    return inside;
  }
  if (const auto key = Unwrap(kOctets, inside)) return *key;
  return DamagedDer(algorithm.suite, KeyHalf::kPrivate);
}

// OpenSSL has parsed the structure, but has no call for its unused bits.
absl::StatusOr<NamedKey> ReadPublicKeyInfo(const X509_PUBKEY& info,
                                           ByteView der) {
  ASN1_OBJECT* oid = nullptr;
  X509_PUBKEY_get0_param(&oid, nullptr, nullptr, nullptr, &info);
  ABSL_ASSIGN_OR_RETURN(const Algorithm* algorithm,
                        FindAlgorithm(oid, KeyHalf::kPublic));
  ByteView fields = *Unwrap(kSequence, der);
  Take(kSequence, fields);
  ABSL_ASSIGN_OR_RETURN(const ByteView key,
                        PublicKeyInBits(*algorithm, Unwrap(kBits, fields)));
  return NamedKey{algorithm->suite, KeyHalf::kPublic, {key.begin(), key.end()}};
}

// OpenSSL has parsed the structure, but has no call for its public key.
absl::StatusOr<NamedKey> ReadPrivateKeyInfo(const PKCS8_PRIV_KEY_INFO& info,
                                            ByteView der) {
  const ASN1_OBJECT* oid = nullptr;
  const uint8_t* inside = nullptr;
  int size = 0;
  PKCS8_pkey_get0(&oid, &inside, &size, nullptr, &info);
  ABSL_ASSIGN_OR_RETURN(const Algorithm* algorithm,
                        FindAlgorithm(oid, KeyHalf::kPrivate));
  ABSL_ASSIGN_OR_RETURN(const ByteView bytes,
                        PrivateKeyInOctets(*algorithm, ByteView(inside, size)));
  NamedKey key = {
      algorithm->suite, KeyHalf::kPrivate, {bytes.begin(), bytes.end()}};

  ByteView rest = *Unwrap(kSequence, der);
  for (const Tag tag : {Tag{V_ASN1_INTEGER}, kSequence, kOctets, kAttributes})
    Take(tag, rest);
  if (rest.empty()) return key;
  const std::optional<ByteView> wrapped = Unwrap(kWrappedPublicKey, rest);
  ABSL_ASSIGN_OR_RETURN(
      const ByteView stated,
      PublicKeyInBits(*algorithm, wrapped ? Unwrap(kBits, *wrapped)
                                          : Unwrap(kStatedPublicKey, rest)));
  ABSL_RETURN_IF_ERROR(VerifyKeyPair(key, stated));
  return key;
}

absl::Status WhatElse(ByteView der) {
  if (Parsed(d2i_X509_SIG, X509_SIG_free, der)) return FoundEncryptedKey();
  if (Parsed(d2i_PKCS12, PKCS12_free, der)) {
    return BadInput(
        "found PKCS#12; 'openssl pkcs12 -in FILE -noenc' takes its key out, "
        "and can be piped to '-'");
  }
  if (Parsed(d2i_X509_REQ, X509_REQ_free, der))
    return BadInput(
        "found a certificate request; 'openssl req -in FILE -pubkey -noout' "
        "takes its key out");
  // These are the layouts from before PKCS#8 and SubjectPublicKeyInfo.
  if (const auto key = Parsed(d2i_AutoPrivateKey, EVP_PKEY_free, der)) {
    const char* name = EVP_PKEY_get0_type_name(key.get());
    return OfAnotherAlgorithm(name != nullptr ? name : "another algorithm",
                              KeyHalf::kPrivate);
  }
  const auto as_rsa = [](auto... rest) {
    return d2i_PublicKey(EVP_PKEY_RSA, rest...);
  };
  if (Parsed(as_rsa, EVP_PKEY_free, der))
    return OfAnotherAlgorithm("RSA", KeyHalf::kPublic);
  return absl::NotFoundError("found no DER");
}

template <class T>
absl::StatusOr<SecretBytes> Encoded(int (*encode)(const T*, uint8_t**),
                                    const T* value) {
  const int size = encode(value, nullptr);
  if (size <= 0) return absl::InternalError("OpenSSL failed to write DER");
  SecretBytes der(size);
  uint8_t* next = der.data();
  encode(value, &next);
  return der;
}

}  // namespace

absl::Status FoundEncryptedKey() {
  return BadInput(
      "found an encrypted private key; 'openssl pkcs8 -in FILE' decrypts "
      "PKCS#8, and can be piped to '-'");
}

absl::StatusOr<NamedKey> ReadDer(ByteView der) {
  // gRPC's TLS would take what is left in the queue for its own errors.
  const absl::Cleanup clear = ERR_clear_error;
  if (!Unwrap(kSequence, der)) return absl::NotFoundError("found no DER");
  if (const auto info = Parsed(d2i_X509_PUBKEY, X509_PUBKEY_free, der))
    return ReadPublicKeyInfo(*info, der);
  if (const auto info =
          Parsed(d2i_PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free, der)) {
    return ReadPrivateKeyInfo(*info, der);
  }
  if (const auto certificate = Parsed(d2i_X509, X509_free, der)) {
    const X509_PUBKEY* info = X509_get_X509_PUBKEY(certificate.get());
    ABSL_ASSIGN_OR_RETURN(const SecretBytes inner,
                          Encoded(i2d_X509_PUBKEY, info));
    absl::StatusOr<NamedKey> key = ReadPublicKeyInfo(*info, inner);
    if (!key.ok()) return About("in a certificate", key.status());
    return key;
  }
  return WhatElse(der);
}

bool HasDerForm(Suite suite) {
  return std::ranges::count(kAlgorithms, suite, &Algorithm::suite) > 0;
}

absl::StatusOr<SecretBytes> WriteDer(const NamedKey& key) {
  const SuiteInfo& suite = *FindSuite(key.suite);
  const Algorithm& algorithm =
      *std::ranges::find(kAlgorithms, key.suite, &Algorithm::suite);
  const bool is_public = key.half == KeyHalf::kPublic;
  const Inside form = is_public ? algorithm.public_key : algorithm.private_key;
  const bool is_seed = form == kMlKemChoice &&
                       key.bytes.size() == suite.key_sizes.front().private_key;
  const SecretBytes inside =
      form == kBareKey ? key.bytes
                       : Wrap(is_seed ? kMlKemSeed : kOctets, key.bytes);

  // The structure owns both, and wipes a private key when it is freed.
  ASN1_OBJECT* oid = OBJ_txt2obj(algorithm.oid, /*no_name=*/1);
  auto* copy =
      static_cast<uint8_t*>(OPENSSL_memdup(inside.data(), inside.size()));
  const int size = static_cast<int>(inside.size());
  if (is_public) {
    const Asn1<X509_PUBKEY> info(X509_PUBKEY_new(), X509_PUBKEY_free);
    X509_PUBKEY_set0_param(info.get(), oid, V_ASN1_UNDEF, nullptr, copy, size);
    return Encoded(i2d_X509_PUBKEY, info.get());
  }
  const Asn1<PKCS8_PRIV_KEY_INFO> info(PKCS8_PRIV_KEY_INFO_new(),
                                       PKCS8_PRIV_KEY_INFO_free);
  PKCS8_pkey_set0(info.get(), oid, 0, V_ASN1_UNDEF, nullptr, copy, size);
  return Encoded(i2d_PKCS8_PRIV_KEY_INFO, info.get());
}

}  // namespace isokex
