#include "core/schemes/key_codec.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/base/bytes.h"
#include "core/base/words.h"
#include "core/field/prime.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/parameter_set.h"

namespace isokex {
namespace {

// Each layout is written once, as a function of a Reader or a Writer. Fields
// are little-endian and follow one another bit by bit.
class Reader {
 public:
  explicit Reader(ByteView bytes) : bytes_(bytes) {}

  // Must be below the limit.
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
  explicit Writer(MutableByteView bytes) : bytes_(bytes) {
    std::ranges::fill(bytes, 0);
  }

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
  for (auto& x : key.x) Fp2Field(io, set, x);
}

// Of a0 and b0, one is 1 and is left out. `swap` says that it is b0.
template <class Io, class Key>
void CompressedLayout(Io& io, const ParameterSet& set, int ell, Key& key,
                      ScalarWords& first, uint8_t& swap) {
  const auto scalars = [&](size_t bits) {
    io.Number(first, bits, set.Order(ell));
    io.Number(key.scalars[2], bits, set.Order(ell));
    io.Number(key.scalars[3], bits, set.Order(ell));
  };
  if (set.Is2016()) {
    io.Number(key.a.re, set.FpBits(), set.p);
    io.Number(key.a.im, set.FpBits(), set.p);
    scalars(set.ScalarBits(ell));
    io.Small(swap, 1);
    uint8_t reserved = 0;
    io.Small(reserved, (8 - io.bits() % 8) % 8, 1);
    return;
  }
  scalars(8 * set.ScalarBytes(ell));
  Fp2Field(io, set, key.a);
  io.Small(key.hints.first, 7, ell == 2 ? 2 : 128);
  io.Small(swap, 1);
  io.Small(key.hints.second, 8);
  // Bob's key ends in padding, which Microsoft's library leaves uninitialised.
  if (ell == 3) io.Small(key.hints.flips, 8, 4);
}

template <class Io, class Key>
void CiphertextLayout(Io& io, const ParameterSet& set, Key& key) {
  if (set.family != Family::kCompressed) return PlainLayout(io, set, key);
  for (auto& scalar : key.scalars)
    io.Number(scalar, 8 * set.ScalarBytes(2), set.Order(2));
  Fp2Field(io, set, key.a);
  io.Small(key.hints.first, 8, 2);
  io.Small(key.hints.second, 8);
}

}  // namespace

bool ReadFp2(const ParameterSet& set, ByteView bytes, Fp2Words& value) {
  Reader reader(bytes);
  Fp2Field(reader, set, value);
  return reader.canonical();
}

void WriteFp2(const ParameterSet& set, const Fp2Words& value,
              MutableByteView bytes) {
  Writer writer(bytes);
  Fp2Field(writer, set, value);
}

size_t KeyBytes(const ParameterSet& set, int owner, bool compressed) {
  if (!compressed) return 6 * set.FpBytes();
  if (set.Is2016())
    return (2 * set.FpBits() + 3 * set.ScalarBits(OtherEll(owner)) + 1 + 7) / 8;
  return 3 * set.ScalarBytes(3) + 2 * set.FpBytes() + 3;
}

bool ReadKey(const ParameterSet& set, int owner, ByteView bytes,
             PublicKey& key) {
  Reader reader(bytes);
  key = {.compressed = bytes.size() != KeyBytes(set, owner, false)};
  if (!key.compressed) {
    PlainLayout(reader, set, key);
    return reader.canonical();
  }
  const int ell = OtherEll(owner);
  ScalarWords first;
  uint8_t swap = 0;
  CompressedLayout(reader, set, ell, key, first, swap);
  key.scalars[swap] = {1};
  key.scalars[1 - swap] = first;
  return reader.canonical() && (swap == 0 || DividesBit(ell, first));
}

Bytes WriteKey(const ParameterSet& set, int owner, const PublicKey& key) {
  Bytes bytes(KeyBytes(set, owner, key.compressed));
  Writer writer(bytes);
  if (key.compressed) {
    auto swap =
        static_cast<uint8_t>(DividesBit(OtherEll(owner), key.scalars[0]));
    ScalarWords first = key.scalars[1 - swap];
    CompressedLayout(writer, set, OtherEll(owner), key, first, swap);
  } else {
    PlainLayout(writer, set, key);
  }
  return bytes;
}

size_t CiphertextKeyBytes(const ParameterSet& set) {
  return set.family == Family::kCompressed
             ? 4 * set.ScalarBytes(2) + 2 * set.FpBytes() + 2
             : 6 * set.FpBytes();
}

bool ReadCiphertextKey(const ParameterSet& set, ByteView bytes,
                       PublicKey& key) {
  Reader reader(bytes);
  key = {.compressed = set.family == Family::kCompressed};
  CiphertextLayout(reader, set, key);
  return reader.canonical();
}

Bytes WriteCiphertextKey(const ParameterSet& set, const PublicKey& key) {
  Bytes bytes(CiphertextKeyBytes(set));
  Writer writer(bytes);
  CiphertextLayout(writer, set, key);
  return bytes;
}

}  // namespace isokex
