// This file says what the engine asks of a cryptographic scheme. Every scheme
// implements Scheme, and then one more interface for each further thing that it
// can do. A suite has an operation exactly if its scheme has that operation's
// interface.
//
// Each operation answers all the calls of a Pass. Their fields have been
// checked, and so have the lengths of their keys and ciphertexts.

#ifndef ISOKEX_CORE_SCHEME_SCHEME_H_
#define ISOKEX_CORE_SCHEME_SCHEME_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/scheme/pass.h"
#include "core/suite.h"

namespace isokex {

// Operations are made of these steps. A scheme gives the microseconds of each,
// and an operation how often it takes each.
struct Steps {
  // This step makes a public key or ciphertext from a secret.
  uint32_t generate = 0;
  uint32_t validate = 0;
  // This one makes a shared secret from a secret and the peer's part.
  uint32_t agree = 0;
  uint32_t compress = 0;
  uint32_t decompress = 0;
};

// This says how a back end computes several calls at once.
struct LanePlan {
  size_t lanes = 1;
  // From this many calls on, they finish sooner together than one after
  // another.
  size_t break_even = 0;
  // A pass may fill the lanes this many times, if its calls share other work.
  size_t rounds = 1;

  size_t pass_size() const { return lanes * rounds; }
};

// This is a computation whose result is known, which a server runs before it
// serves.
struct KnownAnswer {
  // This names what it exercises. Of the suites with one subject, only the
  // first is run.
  std::string_view subject;
  // It fails if the computation cannot run, as when OpenSSL lacks cSHAKE.
  std::function<absl::StatusOr<bool>(const Resources&)> holds;
};

// A Scheme must be thread-safe.
class Scheme {
 public:
  virtual ~Scheme() = default;

  // Returns all of a SuiteInfo but the number, the name and the operations,
  // which the tables supply.
  virtual SuiteInfo Describe() const = 0;
  // Returns rough times for a request by itself on the adx back end at 3 GHz.
  virtual Steps MicrosOfSteps(const Request& request) const = 0;
  virtual KnownAnswer known_answer() const = 0;

  // Fails with BAD_PRIVATE_KEY unless the key is usable. This must be quick.
  // `suite` is the scheme's own description, for the message.
  virtual absl::Status CheckPrivateKey(const SuiteInfo& suite, Role role,
                                       ByteView key) const;
  // Returns the one spelling of a usable key that all keys which act alike
  // share.
  virtual absl::StatusOr<SecretBytes> CanonicalPrivateKey(ByteView key) const {
    return SecretBytes(key.begin(), key.end());
  }
  // Returns whether DerivePublicKey can refuse a key that CheckPrivateKey
  // accepts. If it cannot, SealPrivateKey need not run it.
  virtual bool DerivingChecksKey() const { return true; }
  // Returns whether its passes are long, and so call Resources::pacer.
  virtual bool IsPaced() const { return false; }

  virtual void GenerateKeyPair(const Pass& pass) const = 0;
  virtual void DerivePublicKey(const Pass& pass) const = 0;
  virtual void ValidatePublicKey(const Pass& pass) const = 0;

  // The rest matters only to a scheme that computes in lanes.
  virtual LanePlan PlanLanes(Backend /*backend*/) const { return {}; }
  // Requests of one operation share a pass only if they agree in this number,
  // which is below 256.
  virtual uint32_t Variant(const Request& /*request*/) const { return 0; }
  // Returns how much of the stack must be wiped afterwards. The default
  // suffices for core/primitives.
  virtual size_t StackBytes(const Resources& /*resources*/) const {
    return size_t{64} * 1024;
  }
};

class KeyAgreement {
 public:
  virtual ~KeyAgreement() = default;
  virtual void ComputeSharedSecret(const Pass& pass) const = 0;
  virtual void AcceptExchange(const Pass& pass) const = 0;
};

class KeyEncapsulation {
 public:
  virtual ~KeyEncapsulation() = default;
  virtual void Encapsulate(const Pass& pass) const = 0;
  virtual void Decapsulate(const Pass& pass) const = 0;
};

// This is for a KEM whose ciphertexts can show damage without the private key.
class CiphertextAudit {
 public:
  virtual ~CiphertextAudit() = default;
  // Fails the calls whose ciphertext no honest sender makes.
  virtual void ValidateCiphertext(const Pass& pass) const = 0;
};

// This is HPKE. The length of a ciphertext has not been checked.
class MessageEncryption {
 public:
  virtual ~MessageEncryption() = default;
  virtual void Encrypt(const Pass& pass) const = 0;
  virtual void Decrypt(const Pass& pass) const = 0;
};

// This is for a scheme whose public keys have two encodings. Only its requests
// may name one.
class KeyCompression {
 public:
  virtual ~KeyCompression() = default;
  virtual void CompressPublicKey(const Pass& pass) const = 0;
  virtual void DecompressPublicKey(const Pass& pass) const = 0;
};

// Returns null if the scheme does not implement the interface.
template <class Interface>
const Interface* As(const Scheme& scheme) {
  return dynamic_cast<const Interface*>(&scheme);
}

// Returns the sizes for a role, which is unspecified for a suite without roles.
const KeySizes& SizesOf(const SuiteInfo& suite, Role role);

// Returns a refusal such as "private_key has 3 bytes; SIDH_P434 takes 27 for
// Alice". The words in `also` follow the right length.
absl::Status WrongPrivateKeyLength(const SuiteInfo& suite, Role role,
                                   size_t size, std::string_view also = "");

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEME_SCHEME_H_
