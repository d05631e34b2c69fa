#include "core/sidh/key_codec.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/words.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/parameter_set.h"
#include "core/sidh/prime.h"

namespace isokex::sidh {
namespace {

// Each layout is written once, as a function of a Reader or a Writer. Fields
// are little-endian and follow one another bit by bit. A field must be below
// its limit.
class Reader {
 public:
  explicit Reader(ByteView bytes) : bytes_(bytes) {}

  template <size_t N>
  void Number(Words<N>& value, size_t bits, const Words<N>& limit) {
    const Words<N + 1> covering = WordsFromBytes<N + 1>(
        bytes_.subspan(at_ / 8, (at_ % 8 + bits + 7) / 8));
    value = LowBits(Resize<N>(ShiftRight(covering, at_ % 8)), bits);
    at_ += bits;
    canonical_ &= LessBit(value, limit);
  }
  void Small(uint8_t& value, size_t bits, uint64_t limit = 256) {
    Words<1> word;
    Number(word, bits, {limit});
    value = static_cast<uint8_t>(word[0]);
  }

  size_t bits() const { return at_; }
  bool canonical() const { return canonical_ != 0; }

 private:
  ByteView bytes_;
  size_t at_ = 0;
  uint64_t canonical_ = 1;
};

class Writer {
 public:
  // The bytes start as zeros.
  explicit Writer(MutableByteView bytes) : bytes_(bytes) {}

  template <size_t N>
  void Number(const Words<N>& value, size_t bits, const Words<N>& /*limit*/) {
    const Words<N + 1> shifted =
        MulWords(Resize<N + 1>(value), uint64_t{1} << at_ % 8);
    for (size_t i = 0; 8 * i < at_ % 8 + bits; ++i) {
      bytes_[at_ / 8 + i] |= BitsAt(shifted, 8 * i, 8);
    }
    at_ += bits;
  }
  void Small(uint8_t value, size_t bits, uint64_t limit = 256) {
    Number(Words<1>{value}, bits, {limit});
  }

  size_t bits() const { return at_; }

 private:
  MutableByteView bytes_;
  size_t at_ = 0;
};

template <class Io, class Value>
void Fp2Field(Io& io, const ParameterSet& set, Value& value) {
  io.Number(value.re, 8 * set.FpBytes(), set.p);
  io.Number(value.im, 8 * set.FpBytes(), set.p);
}

template <class Io, class Key>
void PlainLayout(Io& io, const ParameterSet& set, Key& key) {
  for (auto& x : key) Fp2Field(io, set, x);
}

// A compressed key as it is stored. Of a0 and b0, the first unit is 1 and is
// left out.
struct StoredKey {
  Fp2Words a;
  std::array<ScalarWords, 3> scalars;  // The other of those two, a1 and b1.
  uint8_t b0_is_one;
  Hints hints;
};

// In these two, `ell` is that of the key's points.
template <class Io>
void HintedLayout(Io& io, const ParameterSet& set, int ell, StoredKey& key) {
  for (auto& scalar : key.scalars)
    io.Number(scalar, 8 * set.ScalarBytes(ell), set.Order(ell));
  Fp2Field(io, set, key.a);
  io.Small(key.hints.first, 7, ell == 2 ? 2 : 128);
  io.Small(key.b0_is_one, 1);
  io.Small(key.hints.second, 8);
  // Bob's key ends in padding, which Microsoft's library leaves uninitialised.
  if (ell == 3) io.Small(key.hints.flips, 8, 4);
}

template <class Io>
void PackedLayout(Io& io, const ParameterSet& set, int ell, StoredKey& key) {
  io.Number(key.a.re, set.FpBits(), set.p);
  io.Number(key.a.im, set.FpBits(), set.p);
  for (auto& scalar : key.scalars)
    io.Number(scalar, set.ScalarBits(ell), set.Order(ell));
  io.Small(key.b0_is_one, 1);
  uint8_t reserved = 0;
  io.Small(reserved, (8 - io.bits() % 8) % 8, 1);
}

template <class Io, class Key>
void CiphertextLayout(Io& io, const ParameterSet& set, Key& key) {
  for (auto& scalar : key.scalars)
    io.Number(scalar, 8 * set.ScalarBytes(2), set.Order(2));
  Fp2Field(io, set, key.a);
  io.Small(key.hints.first, 8, 2);
  io.Small(key.hints.second, 8);
}

}  // namespace

struct CompressedFormat {
  size_t (*bytes)(const ParameterSet& set, int ell);
  void (*read)(Reader& reader, const ParameterSet& set, int ell,
               StoredKey& key);
  void (*write)(Writer& writer, const ParameterSet& set, int ell,
                StoredKey& key);
};

constinit const CompressedFormat kFormatWithHints = {
    // Bob's keys are padded to the length of Alice's.
    [](const ParameterSet& set, int /*ell*/) {
      return 3 * set.ScalarBytes(3) + 2 * set.FpBytes() + 3;
    },
    HintedLayout, HintedLayout};

constinit const CompressedFormat kPackedFormat = {
    [](const ParameterSet& set, int ell) -> size_t {
      return (2 * set.FpBits() + 3 * set.ScalarBits(ell) + 1 + 7) / 8;
    },
    PackedLayout, PackedLayout};

bool ReadFp2(const ParameterSet& set, ByteView bytes, Fp2Words& value) {
  Reader reader(bytes);
  Fp2Field(reader, set, value);
  return reader.canonical();
}

SecretBytes WriteFp2(const ParameterSet& set, const Fp2Words& value) {
  SecretBytes bytes(2 * set.FpBytes());
  Writer writer(bytes);
  Fp2Field(writer, set, value);
  return bytes;
}

size_t PlainKeyBytes(const ParameterSet& set) { return 6 * set.FpBytes(); }

std::optional<TripleWords> ReadPlainKey(const ParameterSet& set,
                                        ByteView bytes) {
  Reader reader(bytes);
  TripleWords key;
  PlainLayout(reader, set, key);
  return reader.canonical() ? std::optional(key) : std::nullopt;
}

Bytes WritePlainKey(const ParameterSet& set, const TripleWords& key) {
  Bytes bytes(PlainKeyBytes(set));
  Writer writer(bytes);
  PlainLayout(writer, set, key);
  return bytes;
}

size_t CompressedKeyBytes(const ParameterSet& set, int owner) {
  return set.edition.format->bytes(set, OtherEll(owner));
}

std::optional<CompressedKey> ReadCompressedKey(const ParameterSet& set,
                                               int owner, ByteView bytes) {
  Reader reader(bytes);
  StoredKey stored{};
  set.edition.format->read(reader, set, OtherEll(owner), stored);
  const auto& [other, a1, b1] = stored.scalars;
  // b0 is the first unit only if a0 is none.
  if (!reader.canonical() ||
      (stored.b0_is_one && !DividesBit(OtherEll(owner), other)))
    return std::nullopt;
  CompressedKey key = {stored.a, {ScalarWords{1}, other, a1, b1}, stored.hints};
  if (stored.b0_is_one) std::swap(key.scalars[0], key.scalars[1]);
  return key;
}

Bytes WriteCompressedKey(const ParameterSet& set, int owner,
                         const CompressedKey& key) {
  const auto& [a0, b0, a1, b1] = key.scalars;
  const bool b0_is_one = DividesBit(OtherEll(owner), a0);
  StoredKey stored = {
      key.a, {b0_is_one ? a0 : b0, a1, b1}, b0_is_one, key.hints};
  Bytes bytes(CompressedKeyBytes(set, owner));
  Writer writer(bytes);
  set.edition.format->write(writer, set, OtherEll(owner), stored);
  return bytes;
}

size_t CiphertextKeyBytes(const ParameterSet& set) {
  return 4 * set.ScalarBytes(2) + 2 * set.FpBytes() + 2;
}

std::optional<CompressedKey> ReadCiphertextKey(const ParameterSet& set,
                                               ByteView bytes) {
  Reader reader(bytes);
  CompressedKey key{};
  CiphertextLayout(reader, set, key);
  return reader.canonical() ? std::optional(key) : std::nullopt;
}

Bytes WriteCiphertextKey(const ParameterSet& set, const CompressedKey& key) {
  Bytes bytes(CiphertextKeyBytes(set));
  Writer writer(bytes);
  CiphertextLayout(writer, set, key);
  return bytes;
}

}  // namespace isokex::sidh
