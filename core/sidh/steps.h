// SIDH, SIKE and BigMont are made of these steps. Each runs over a whole pass,
// and fails the calls that it must refuse.

#ifndef ISOKEX_CORE_SIDH_STEPS_H_
#define ISOKEX_CORE_SIDH_STEPS_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <variant>

#include "core/scheme/pass.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/parameter_set.h"

namespace isokex::sidh {

// These public keys have passed their checks. Those of one pass share an
// encoding.
using AcceptedKeys = std::variant<PerCall<PlainKey>, PerCall<CompressedKey>>;

// In each step, `ell` belongs to the owner of the secrets, or else of the keys.
class SidhSteps {
 public:
  SidhSteps(const Pass& pass, const ParameterSet& set,
            const Arithmetic& arithmetic)
      : pass_(pass), set_(set), arithmetic_(arithmetic) {}

  const Arithmetic& arithmetic() const { return arithmetic_; }

  PerCall<SecretBytes> DrawPrivateKeys(int ell) const;
  // Returns the k that starts at `offset` in each private key.
  PerCall<ScalarWords> ReadSecrets(int ell,
                                   const PerCall<ByteView>& private_keys,
                                   size_t offset = 0) const;

  // Returns the points of public keys, which still count as secret.
  PerCall<TripleWords> Generate(int ell,
                                const PerCall<ScalarWords>& secrets) const;
  PerCall<OwnCompressedKey> GenerateCompressed(
      int ell, Scale scale, const PerCall<ScalarWords>& secrets) const;
  PerCall<Bytes> MakePublicKeys(int ell, bool compressed,
                                const PerCall<ScalarWords>& secrets) const;

  // These refuse nothing themselves.
  PerCall<Judged<PlainKey>> Judge(int ell, Checks checks,
                                  const PerCall<TripleWords>& keys) const;
  PerCall<Judged<CompressedKey>> Judge(
      int ell, Checks checks, const PerCall<CompressedKey>& keys) const;
  PerCall<Judged<ClearedKey>> JudgeAndClear(
      const PerCall<CompressedKey>& keys) const;

  // Reads and validates keys, as far as the requests ask for that. `field` is
  // their name in the RPC.
  AcceptedKeys AcceptKeys(int ell, std::string_view field,
                          const PerCall<ByteView>& keys) const;

  // These return the shared j-invariants, as bytes.
  PerCall<SecretBytes> Agree(int ell, const PerCall<ScalarWords>& secrets,
                             const AcceptedKeys& keys) const;
  PerCall<SecretBytes> Agree(int ell, const PerCall<ScalarWords>& secrets,
                             const PerCall<ClearedKey>& keys) const;

  // Returns Alice's plain public keys, and what she shares with these keys.
  std::pair<PerCall<Bytes>, PerCall<SecretBytes>> MakePlainKeysAndAgree(
      const PerCall<ScalarWords>& secrets, const AcceptedKeys& keys) const;

  // These return whether the secrets generate these keys, as a secret 0 or 1.
  PerCall<uint64_t> MatchBits(int ell, const PerCall<ScalarWords>& secrets,
                              const PerCall<PlainKey>& keys) const;
  PerCall<uint64_t> MatchBits(int ell, const PerCall<ScalarWords>& secrets,
                              const PerCall<ClearedKey>& keys) const;

  // Returns the j-invariants of the keys' own curves.
  PerCall<Bytes> JInvariants(const AcceptedKeys& keys) const;
  // Returns the keys' bytes in either encoding.
  PerCall<Bytes> Encode(int ell, Encoding encoding,
                        const AcceptedKeys& keys) const;

 private:
  Context ContextFor(int ell) const;

  // Returns the keys in plain form, whichever they came in.
  PerCall<PlainKey> Expand(int ell, const AcceptedKeys& keys) const;
  template <class Key>
  PerCall<SecretBytes> AgreeWithAny(int ell,
                                    const PerCall<ScalarWords>& secrets,
                                    const PerCall<Key>& keys) const;
  template <class Key>
  auto JudgeAny(int ell, Checks checks, const PerCall<Key>& keys) const;
  // `read(ell, bytes)` gives an optional Parsed.
  template <class Parsed, class Key, class Read>
  PerCall<Key> Accept(int ell, std::string_view field,
                      const PerCall<ByteView>& keys, Read read) const;

  const Pass& pass_;
  const ParameterSet& set_;
  const Arithmetic& arithmetic_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_STEPS_H_
