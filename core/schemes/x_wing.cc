#include "core/schemes/x_wing.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/params.h>
#include <openssl/proverr.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "core/base/hash.h"
#include "core/base/status_macros.h"
#include "core/schemes/scheme.h"
#include "core/suite.h"

namespace isokex {
namespace {

constexpr const char* kMlKem = "ML-KEM-768";
constexpr size_t kMlKemKeyBytes = 1184;
constexpr size_t kMlKemCiphertextBytes = 1088;
constexpr size_t kMlKemSeedBytes = 64;
// Of the seed, each secret, and both X25519 keys.
constexpr size_t kUnit = 32;

struct Free {
  void operator()(EVP_PKEY* key) const { EVP_PKEY_free(key); }
  void operator()(EVP_PKEY_CTX* context) const { EVP_PKEY_CTX_free(context); }
};
using Key = std::unique_ptr<EVP_PKEY, Free>;
using KeyContext = std::unique_ptr<EVP_PKEY_CTX, Free>;

absl::Status Expect(bool ok) {
  return ok ? absl::OkStatus()
            : absl::InternalError("OpenSSL failed within X-Wing");
}

// Tells a bad key from a failure of OpenSSL's own, by the first error since the
// queue was cleared.
absl::Status ExpectFailedFor(int reason) {
  return Expect(ERR_GET_REASON(ERR_peek_error()) == reason);
}

KeyContext ContextOf(const Key& key) {
  return KeyContext(
      key ? EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr) : nullptr);
}

std::array<OSSL_PARAM, 2> OneParameter(const char* name,
                                       MutableByteView value) {
  return {OSSL_PARAM_construct_octet_string(name, value.data(), value.size()),
          OSSL_PARAM_construct_end()};
}

Key PublicKeyOf(const char* algorithm, ByteView bytes) {
  return Key(EVP_PKEY_new_raw_public_key_ex(nullptr, algorithm, nullptr,
                                            bytes.data(), bytes.size()));
}

Key X25519PrivateKey(ByteView bytes) {
  return Key(EVP_PKEY_new_raw_private_key_ex(nullptr, "X25519", nullptr,
                                             bytes.data(), bytes.size()));
}

absl::Status WritePublicKey(const Key& key, MutableByteView out) {
  size_t size = out.size();
  return Expect(key &&
                EVP_PKEY_get_raw_public_key(key.get(), out.data(), &size) == 1);
}

// OpenSSL refuses to derive exactly when the result is zero, which is for a
// point of low order. That depends on the point alone.
absl::Status X25519(const Key& own, ByteView peer, MutableByteView secret,
                    bool& low_order) {
  const Key point = PublicKeyOf("X25519", peer);
  const KeyContext context = ContextOf(own);
  ISOKEX_TRY(Expect(point && context &&
                    EVP_PKEY_derive_init(context.get()) == 1 &&
                    EVP_PKEY_derive_set_peer_ex(context.get(), point.get(),
                                                /*validate_peer=*/0) == 1));
  size_t size = secret.size();
  ERR_clear_error();
  low_order = EVP_PKEY_derive(context.get(), secret.data(), &size) != 1;
  if (!low_order) return absl::OkStatus();
  std::ranges::fill(secret, 0);
  return ExpectFailedFor(PROV_R_FAILED_DURING_DERIVATION);
}

struct KeyPair {
  absl::Status Expand(ByteView seed) {
    SecretBytes expanded(kMlKemSeedBytes + kUnit);
    ISOKEX_TRY(Shake256({seed}, expanded));
    const KeyContext context(
        EVP_PKEY_CTX_new_from_name(nullptr, kMlKem, nullptr));
    const auto parameters =
        OneParameter("seed", MutableByteView(expanded).first(kMlKemSeedBytes));
    EVP_PKEY* generated = nullptr;
    ISOKEX_TRY(
        Expect(context && EVP_PKEY_keygen_init(context.get()) == 1 &&
               EVP_PKEY_CTX_set_params(context.get(), parameters.data()) == 1 &&
               EVP_PKEY_generate(context.get(), &generated) == 1));
    ml_kem.reset(generated);
    x25519 = X25519PrivateKey(ByteView(expanded).last(kUnit));
    ISOKEX_TRY(WritePublicKey(
        ml_kem, MutableByteView(public_key).first(kMlKemKeyBytes)));
    return WritePublicKey(x25519, MutableByteView(public_key).last(kUnit));
  }

  Key ml_kem;
  Key x25519;
  Bytes public_key = Bytes(kMlKemKeyBytes + kUnit);
};

// `secrets` is ML-KEM's, then X25519's.
absl::Status Combine(ByteView secrets, ByteView ciphertext, ByteView public_key,
                     Response& response) {
  response.shared_secret.resize(kUnit);
  return Sha3({secrets, ciphertext.last(kUnit), public_key.last(kUnit),
               AsBytes("\\.//^\\")},
              response.shared_secret);
}

absl::Status Derive(ByteView seed, Response& response) {
  KeyPair pair;
  ISOKEX_TRY(pair.Expand(seed));
  response.public_key = pair.public_key;
  return absl::OkStatus();
}

// Validates the key, which takes an X25519 operation, and keeps that result.
absl::Status Admit(ByteView public_key, const Key& ephemeral, Key& ml_kem,
                   MutableByteView x25519_secret) {
  ERR_clear_error();
  ml_kem = PublicKeyOf(kMlKem, public_key.first(kMlKemKeyBytes));
  if (!ml_kem) {
    ISOKEX_TRY(ExpectFailedFor(PROV_R_INVALID_KEY));
    return Refusal(Reason::kNonCanonical,
                   "public_key is not canonical: a coefficient of its ML-KEM "
                   "part is not below 3329");
  }
  bool low_order = false;
  ISOKEX_TRY(
      X25519(ephemeral, public_key.last(kUnit), x25519_secret, low_order));
  return low_order ? Refusal(Reason::kWrongPointOrder,
                             "public_key has an X25519 point of low order")
                   : absl::OkStatus();
}

absl::Status Validate(ByteView public_key) {
  // Every scalar clears the low orders, and nothing else.
  std::array<uint8_t, kUnit> scratch{};
  Key ml_kem;
  return Admit(public_key, X25519PrivateKey(scratch), ml_kem, scratch);
}

absl::Status Encapsulate(ByteView public_key, RandomSource& random,
                         Response& response) {
  SecretBytes coins(2 * kUnit), secrets(2 * kUnit);
  ISOKEX_TRY(random.Fill(coins));
  const Key ephemeral = X25519PrivateKey(ByteView(coins).last(kUnit));
  Key ml_kem;
  ISOKEX_TRY(Admit(public_key, ephemeral, ml_kem,
                   MutableByteView(secrets).last(kUnit)));

  Bytes& ciphertext = response.ciphertext;
  ciphertext.resize(kMlKemCiphertextBytes + kUnit);
  const KeyContext context = ContextOf(ml_kem);
  const auto parameters =
      OneParameter("ikme", MutableByteView(coins).first(kUnit));
  size_t ciphertext_size = kMlKemCiphertextBytes, secret_size = kUnit;
  ISOKEX_TRY(Expect(
      context &&
      EVP_PKEY_encapsulate_init(context.get(), parameters.data()) == 1 &&
      EVP_PKEY_encapsulate(context.get(), ciphertext.data(), &ciphertext_size,
                           secrets.data(), &secret_size) == 1));
  ISOKEX_TRY(
      WritePublicKey(ephemeral, MutableByteView(ciphertext).last(kUnit)));
  return Combine(secrets, ciphertext, public_key, response);
}

absl::Status Decapsulate(ByteView seed, ByteView ciphertext,
                         Response& response) {
  KeyPair pair;
  ISOKEX_TRY(pair.Expand(seed));
  SecretBytes secrets(2 * kUnit);
  const KeyContext context = ContextOf(pair.ml_kem);
  size_t size = kUnit;
  ISOKEX_TRY(Expect(
      context && EVP_PKEY_decapsulate_init(context.get(), nullptr) == 1 &&
      EVP_PKEY_decapsulate(context.get(), secrets.data(), &size,
                           ciphertext.data(), kMlKemCiphertextBytes) == 1));
  bool low_order = false;  // No error in a ciphertext.
  ISOKEX_TRY(X25519(pair.x25519, ciphertext.last(kUnit),
                    MutableByteView(secrets).last(kUnit), low_order));
  return Combine(secrets, ciphertext, pair.public_key, response);
}

absl::Status RunOne(const Request& request, RandomSource& random,
                    Response& response) {
  switch (request.operation) {
    case Operation::kGenerateKeyPair:
      response.private_key.resize(kUnit);
      ISOKEX_TRY(random.Fill(response.private_key));
      return Derive(response.private_key, response);
    case Operation::kDerivePublicKey:
      return Derive(request.private_key, response);
    case Operation::kValidatePublicKey:
      return Validate(request.public_key);
    case Operation::kEncapsulate:
      return Encapsulate(request.public_key, random, response);
    default:
      return Decapsulate(request.private_key, request.ciphertext, response);
  }
}

}  // namespace

SuiteInfo XWing::Describe(const ParameterSet* /*set*/) const {
  return {.kind = Kind::kKem,
          .security = Security::kPostQuantum,
          .key_sizes = {{.private_key = kUnit,
                         .public_key = kMlKemKeyBytes + kUnit}},
          .shared_secret_bytes = kUnit,
          .ciphertext_bytes = kMlKemCiphertextBytes + kUnit};
}

absl::Status XWing::CheckPrivateKey(const SuiteSpec& suite, Role role,
                                    ByteView key) const {
  return key.size() == kUnit ? absl::OkStatus()
                             : WrongPrivateKeyLength(suite, role, key.size());
}

void XWing::Run(const Pass& pass) const {
  pass.ForEach([&](PassJob& job) {
    return RunOne(*job.request, pass.random, *job.response);
  });
  // Bad keys leave entries in this thread's queue.
  ERR_clear_error();
}

}  // namespace isokex
