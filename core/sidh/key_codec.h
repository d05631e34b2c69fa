// This file reads and writes the bytes of public keys and ciphertexts, as
// docs/formats.md lays them out. A reader takes a string that is long enough,
// and returns nothing if it is not canonical. `owner` is the ell of a key's
// owner.

#ifndef ISOKEX_CORE_SIDH_KEY_CODEC_H_
#define ISOKEX_CORE_SIDH_KEY_CODEC_H_

#include <cstddef>
#include <optional>

#include "core/base/bytes.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/parameter_set.h"
#include "core/sidh/prime.h"

namespace isokex::sidh {

// These three are constant-time. The first returns whether it was canonical.
bool ReadFp2(const ParameterSet& set, ByteView bytes, Fp2Words& value);
SecretBytes WriteFp2(const ParameterSet& set, const Fp2Words& value);
Bytes WritePlainKey(const ParameterSet& set, const TripleWords& key);

size_t PlainKeyBytes(const ParameterSet& set);
std::optional<TripleWords> ReadPlainKey(const ParameterSet& set,
                                        ByteView bytes);

// These use the format of the set's edition.
size_t CompressedKeyBytes(const ParameterSet& set, int owner);
std::optional<CompressedKey> ReadCompressedKey(const ParameterSet& set,
                                               int owner, ByteView bytes);
Bytes WriteCompressedKey(const ParameterSet& set, int owner,
                         const CompressedKey& key);

// These handle the part of a compressed SIKE ciphertext before the masked
// message. Unlike a public key, it holds all four scalars.
size_t CiphertextKeyBytes(const ParameterSet& set);
std::optional<CompressedKey> ReadCiphertextKey(const ParameterSet& set,
                                               ByteView bytes);
Bytes WriteCiphertextKey(const ParameterSet& set, const CompressedKey& key);

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_KEY_CODEC_H_
