#include "benchmarks/aws_lc_peer.h"

#include <openssl/curve25519.h>
#include <openssl/digest.h>
#include <openssl/evp.h>
#include <openssl/experimental/kem_deterministic_api.h>
#include <openssl/rand.h>

#include <cstdint>
#include <cstring>

namespace isokex {
namespace {

using Key = bssl::UniquePtr<EVP_PKEY>;
using Context = bssl::UniquePtr<EVP_PKEY_CTX>;

constexpr size_t kUnit = 32;

// These are laid out as X-Wing's combiner hashes them.
struct Outputs {
  uint8_t secret[kUnit], x25519_secret[kUnit], ephemeral[kUnit], point[kUnit];
  uint8_t label[6] = {'\\', '.', '/', '/', '^', '\\'};
} outputs;
uint8_t key_or_ciphertext[2048];

Key FromSeed(int nid, const uint8_t* seed) {
  const Context context(EVP_PKEY_CTX_new_id(EVP_PKEY_KEM, nullptr));
  EVP_PKEY_CTX_kem_set_params(context.get(), nid);
  EVP_PKEY_keygen_init(context.get());
  EVP_PKEY* key = nullptr;
  size_t size = 2 * kUnit;
  EVP_PKEY_keygen_deterministic(context.get(), &key, seed, &size);
  return Key(key);
}

void WritePublicKey(const Key& key) {
  size_t size = sizeof key_or_ciphertext;
  EVP_PKEY_get_raw_public_key(key.get(), key_or_ciphertext, &size);
}

void Encapsulate(int nid, ByteView public_key, const uint8_t* randomness) {
  const Key key(EVP_PKEY_kem_new_raw_public_key(nid, public_key.data(),
                                                public_key.size()));
  size_t size = sizeof key_or_ciphertext, secret_size = kUnit,
         randomness_size = kUnit;
  EVP_PKEY_encapsulate_deterministic(
      Context(EVP_PKEY_CTX_new(key.get(), nullptr)).get(), key_or_ciphertext,
      &size, outputs.secret, &secret_size, randomness, &randomness_size);
}

void Decapsulate(const Key& key, ByteView ciphertext) {
  size_t size = kUnit;
  EVP_PKEY_decapsulate(Context(EVP_PKEY_CTX_new(key.get(), nullptr)).get(),
                       outputs.secret, &size, ciphertext.data(),
                       ciphertext.size());
}

void RunMlKem(int nid, const Request& request) {
  uint8_t random[2 * kUnit];
  if (request.operation == Operation::kGenerateKeyPair) {
    RAND_bytes(random, sizeof random);
    WritePublicKey(FromSeed(nid, random));
  } else if (request.operation == Operation::kEncapsulate) {
    RAND_bytes(random, kUnit);
    Encapsulate(nid, request.public_key, random);
  } else {
    Decapsulate(FromSeed(nid, request.private_key.data()), request.ciphertext);
  }
}

void RunXWing(const Request& request) {
  uint8_t seeds[3 * kUnit];
  const uint8_t* const scalar = seeds + 2 * kUnit;
  if (request.operation == Operation::kEncapsulate) {
    RAND_bytes(seeds + kUnit, 2 * kUnit);
    const ByteView key = request.public_key;
    Encapsulate(NID_MLKEM768, key.first(key.size() - kUnit), seeds + kUnit);
    std::memcpy(outputs.point, key.last(kUnit).data(), kUnit);
    X25519_public_from_private(outputs.ephemeral, scalar);
    X25519(outputs.x25519_secret, scalar, outputs.point);
  } else {
    const bool generates = request.operation == Operation::kGenerateKeyPair;
    if (generates) RAND_bytes(seeds, kUnit);
    unsigned size = sizeof seeds;
    EVP_Digest(generates ? seeds : request.private_key.data(), kUnit, seeds,
               &size, EVP_shake256(), nullptr);
    const Key key = FromSeed(NID_MLKEM768, seeds);
    X25519_public_from_private(outputs.point, scalar);
    if (generates) {
      WritePublicKey(key);
      return;
    }
    const ByteView ciphertext = request.ciphertext;
    Decapsulate(key, ciphertext.first(ciphertext.size() - kUnit));
    std::memcpy(outputs.ephemeral, ciphertext.last(kUnit).data(), kUnit);
    X25519(outputs.x25519_secret, scalar, outputs.ephemeral);
  }
  EVP_Digest(&outputs, sizeof outputs, outputs.secret, nullptr, EVP_sha3_256(),
             nullptr);
}

}  // namespace

ByteView RunOnAwsLc(const Request& request) {
  if (request.suite == Suite::kXWing) {
    RunXWing(request);
  } else if (request.suite != Suite::kX25519) {
    RunMlKem(request.suite == Suite::kMlKem768 ? NID_MLKEM768 : NID_MLKEM1024,
             request);
  } else if (request.operation == Operation::kGenerateKeyPair) {
    X25519_keypair(outputs.point, outputs.secret);
  } else {
    X25519(outputs.secret, request.private_key.data(),
           request.public_key.data());
  }
  return outputs.secret;
}

}  // namespace isokex
