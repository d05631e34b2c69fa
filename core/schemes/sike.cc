#include "core/schemes/sike.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/base/hash.h"
#include "core/base/secret.h"
#include "core/base/status_macros.h"
#include "core/base/words.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/key_codec.h"
#include "core/schemes/scheme.h"
#include "core/schemes/secret_scalar.h"
#include "core/schemes/sidh_steps.h"
#include "core/suite.h"

namespace isokex {
namespace {

// A private key is s, k, the public key and, if compressed, x(P + [k]Q). One
// that is cut after k will do too.
struct Layout {
  explicit Layout(const ParameterSet& set)
      : compressed(set.family == Family::kCompressed),
        owner(compressed ? 2 : 3),
        sender(OtherEll(owner)),
        message(set.message_bytes),
        scalar(set.SecretBytes(owner)),
        public_key(KeyBytes(set, owner, compressed)),
        kernel(compressed ? 2 * set.FpBytes() : 0) {}

  size_t cut() const { return message + scalar; }
  size_t whole() const { return cut() + public_key + kernel; }
  ByteView Scalar(ByteView key) const { return key.subspan(message, scalar); }
  ByteView StoredPublicKey(ByteView key) const {
    return key.subspan(cut(), public_key);
  }

  bool compressed;
  int owner;
  int sender;
  size_t message;
  size_t scalar;
  size_t public_key;
  size_t kernel;
};

class SikePass {
 public:
  explicit SikePass(const Pass& pass)
      : pass_(pass), set_(pass.set()), layout_(set_) {}

  void GenerateKeyPairs() const {
    pass_.ForEach([&](PassJob& job) {
      SecretBytes& key = job.response->private_key;
      key.resize(layout_.whole());
      ISOKEX_TRY(DrawMessage(MutableByteView(key).first(layout_.message)));
      const MutableByteView k =
          MutableByteView(key).subspan(layout_.message, layout_.scalar);
      ISOKEX_TRY(DrawSecretScalar(set_, layout_.owner, pass_.random, k));
      job.own.secret = ReadSecret<6>(k);
      return absl::OkStatus();
    });
    ReturnPublicKeys();
    pass_.ForEach([&](PassJob& job) {
      const MutableByteView key = job.response->private_key;
      std::ranges::copy(job.response->public_key,
                        key.subspan(layout_.cut()).begin());
      if (layout_.compressed)
        WriteFp2(set_, job.own.value, key.last(layout_.kernel));
      return absl::OkStatus();
    });
  }

  void DerivePublicKeys() const {
    LoadPrivateKeys();
    ReturnPublicKeys();
  }

  void Validate() const {
    AdmitPeerKeys(pass_, layout_.owner);
    ReportJInvariants(pass_);
  }

  // The message waits in the place of the shared secret, which has its length.
  void Encapsulate() const {
    AdmitPeerKeys(pass_, layout_.owner);
    pass_.ForEach([&](PassJob& job) {
      SecretBytes& message = job.response->shared_secret;
      message.resize(layout_.message);
      ISOKEX_TRY(DrawMessage(message));
      return DeriveEphemeral(message, job.request->public_key, job.own.secret);
    });
    MakeOwnKeys(pass_, layout_.sender, layout_.compressed,
                Scale::kTrueUpToSign);
    AgreeWithPeers(pass_, layout_.sender);
    pass_.ForEach([&](PassJob& job) {
      const SecretBytes message = job.response->shared_secret;
      SecretBytes masked = message;
      ISOKEX_TRY(ApplyMask(job.peer.value, masked));
      Bytes& ciphertext = job.response->ciphertext;
      ciphertext = WriteCiphertextKey(set_, job.own.key);
      ciphertext.insert(ciphertext.end(), masked.begin(), masked.end());
      MarkPublic(ciphertext);  // It is sent.
      return Shake256({message, ciphertext}, job.response->shared_secret);
    });
  }

  // A job whose peer lane has a fault is rejected in the open: anyone can see
  // that its ciphertext holds no valid key.
  void Decapsulate() const {
    AdmitCiphertexts();
    LoadPrivateKeys();
    const auto is_open = [](const PassJob& job) {
      return job.peer.fault == Reason::kUnspecified;
    };
    const auto is_cut = [&](const PassJob& job) {
      return job.request->private_key.size() == layout_.cut();
    };
    MakeOwnKeys(
        pass_, layout_.owner, layout_.compressed, Scale::kFirstUnitIsOne,
        [&](const PassJob& job) { return is_open(job) && is_cut(job); });
    AgreeWithPeers(pass_, layout_.owner);
    pass_.ForEach([&](PassJob& job) {
      if (!is_open(job)) return absl::OkStatus();
      const ByteView masked = job.request->ciphertext.last(layout_.message);
      SecretBytes& message = job.response->shared_secret;
      message.assign(masked.begin(), masked.end());
      ISOKEX_TRY(ApplyMask(job.peer.value, message));
      if (is_cut(job))
        return DeriveEphemeral(message,
                               WriteKey(set_, layout_.owner, job.own.key),
                               job.own.secret);
      return DeriveEphemeral(message,
                             layout_.StoredPublicKey(job.request->private_key),
                             job.own.secret);
    });
    // The re-encrypted key is secret unless it matches, so it is never
    // compressed.
    pass_.InLanes(
        &PassJob::own,
        [&](Lanes lanes) {
          pass_.arithmetic->Generate(pass_.For(layout_.sender), lanes);
        },
        is_open);
    pass_.ForEach([&](PassJob& job) {
      const ByteView fallback = job.request->private_key.first(layout_.message);
      SecretBytes chosen(fallback.begin(), fallback.end());
      MarkSecret(chosen);
      // The three x-coordinates fix A too.
      if (is_open(job))
        CopyIf(EqualBit(Coordinates(job.own), Coordinates(job.peer)),
               job.response->shared_secret, chosen);
      job.response->shared_secret.resize(layout_.message);
      return Shake256({chosen, job.request->ciphertext},
                      job.response->shared_secret);
    });
  }

 private:
  static ByteView Coordinates(const Lane& lane) {
    return {reinterpret_cast<const uint8_t*>(&lane.key.x), sizeof lane.key.x};
  }

  absl::Status DrawMessage(MutableByteView message) const {
    ISOKEX_TRY(pass_.random.Fill(message));
    MarkSecret(message);
    return absl::OkStatus();
  }

  void LoadPrivateKeys() const {
    for (PassJob& job : pass_.jobs)
      job.own.secret = ReadSecret<6>(layout_.Scalar(job.request->private_key));
  }

  void ReturnPublicKeys() const {
    MakeOwnKeys(pass_, layout_.owner, layout_.compressed);
    pass_.ForEach([&](PassJob& job) {
      job.response->public_key = WriteKey(set_, layout_.owner, job.own.key);
      return absl::OkStatus();
    });
  }

  // Crafted points would leak the private key through zero values and the CPU's
  // frequency, so they are validated before it touches them. With its scalars
  // in range and its hints the first, a compressed ciphertext is the only one,
  // up to sign, that expands to its plain key.
  void AdmitCiphertexts() const {
    for (PassJob& job : pass_.jobs) {
      if (!ReadCiphertextKey(set_, job.request->ciphertext, job.peer.key))
        job.peer.fault = Reason::kNonCanonical;
    }
    CheckKeys(pass_, &PassJob::peer, layout_.sender,
              Checks::kFullWithFirstHints);
    if (layout_.compressed) {
      pass_.InLanes(&PassJob::peer, [&](Lanes lanes) {
        pass_.arithmetic->Decompress(pass_.For(layout_.sender), lanes);
      });
    }
  }

  absl::Status DeriveEphemeral(ByteView message, ByteView public_key,
                               ScalarWords& k) const {
    SecretBytes hash(set_.SecretBytes(layout_.sender));
    ISOKEX_TRY(Shake256({message, public_key}, hash));
    k = ReadSecret<6>(hash);
    k = layout_.compressed ? MulWords(LowBits(k, set_.ephemeral_bits), 3)
                           : LowBits(k, set_.e2);
    return absl::OkStatus();
  }

  absl::Status ApplyMask(const Fp2Words& j, MutableByteView message) const {
    SecretBytes mask(message.size());
    ISOKEX_TRY(Shake256({SecretFp2(set_, j)}, mask));
    for (size_t i = 0; i < mask.size(); ++i) message[i] ^= mask[i];
    return absl::OkStatus();
  }

  const Pass& pass_;
  const ParameterSet& set_;
  Layout layout_;
};

}  // namespace

SuiteInfo Sike::Describe(const ParameterSet* set) const {
  const Layout layout(*set);
  return {.kind = Kind::kKem,
          .security = Security::kBroken,
          .key_sizes = {{.private_key = layout.whole(),
                         .public_key = layout.public_key}},
          .shared_secret_bytes = layout.message,
          .ciphertext_bytes = CiphertextKeyBytes(*set) + layout.message};
}

absl::Status Sike::CheckPrivateKey(const SuiteSpec& suite, Role role,
                                   ByteView key) const {
  const ParameterSet& set = *suite.set;
  const Layout layout(set);
  if (key.size() != layout.whole() && key.size() != layout.cut()) {
    return WrongPrivateKeyLength(
        suite, role, key.size(),
        absl::StrCat(", or ", layout.cut(), " without the public key"));
  }
  ISOKEX_TRY(CheckSecretScalar(set, layout.owner, layout.Scalar(key)));
  // The caller is told in any case whether the key is usable, here and below.
  if (layout.compressed && Declassify(layout.Scalar(key)[0] & 1) != 0) {
    return Refusal(Reason::kBadPrivateKey,
                   absl::StrCat("private_key has an odd scalar; ",
                                suite.info.name, " takes an even one"));
  }
  if (key.size() == layout.cut()) return absl::OkStatus();
  PublicKey public_key;
  Fp2Words kernel;
  const bool kernel_fits =
      !layout.compressed ||
      Declassify(ReadFp2(set, key.last(layout.kernel), kernel));
  if (!kernel_fits ||
      !ReadKey(set, layout.owner, layout.StoredPublicKey(key), public_key)) {
    return Refusal(Reason::kBadPrivateKey,
                   "private_key is not canonical: a number after its scalar is "
                   "out of range");
  }
  return absl::OkStatus();
}

void Sike::Run(const Pass& pass) const {
  const SikePass sike(pass);
  switch (pass.shape().operation) {
    case Operation::kGenerateKeyPair:
      return sike.GenerateKeyPairs();
    case Operation::kDerivePublicKey:
      return sike.DerivePublicKeys();
    case Operation::kValidatePublicKey:
      return sike.Validate();
    case Operation::kEncapsulate:
      return sike.Encapsulate();
    default:
      return sike.Decapsulate();
  }
}

}  // namespace isokex
