// The bytes of public keys and ciphertexts, as docs/formats.md lays them out.
// A reader takes a string of the right length, and says whether it is
// canonical.

#ifndef ISOKEX_CORE_SCHEMES_KEY_CODEC_H_
#define ISOKEX_CORE_SCHEMES_KEY_CODEC_H_

#include <cstddef>

#include "core/base/bytes.h"
#include "core/field/prime.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/parameter_set.h"

namespace isokex {

// These two are constant-time.
bool ReadFp2(const ParameterSet& set, ByteView bytes, Fp2Words& value);
void WriteFp2(const ParameterSet& set, const Fp2Words& value,
              MutableByteView bytes);

// `owner` is the ell of the key's owner.
size_t KeyBytes(const ParameterSet& set, int owner, bool compressed);
// The length tells the encoding.
bool ReadKey(const ParameterSet& set, int owner, ByteView bytes,
             PublicKey& key);
// Constant-time for a plain key.
Bytes WriteKey(const ParameterSet& set, int owner, const PublicKey& key);

// The part of a SIKE ciphertext before the masked message.
size_t CiphertextKeyBytes(const ParameterSet& set);
bool ReadCiphertextKey(const ParameterSet& set, ByteView bytes, PublicKey& key);
Bytes WriteCiphertextKey(const ParameterSet& set, const PublicKey& key);

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_KEY_CODEC_H_
