#include "core/standard/hpke.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "core/primitives/aead.h"
#include "core/primitives/hkdf.h"

namespace isokex {
namespace {

struct HpkeKdf {
  uint16_t id;
  HkdfHash hash;
};

HpkeKdf KdfOf(Kdf kdf) {
  if (kdf == Kdf::kHkdfSha384) return {2, kSha384};
  if (kdf == Kdf::kHkdfSha512) return {3, kSha512};
  return {1, kSha256};
}

struct HpkeAead {
  uint16_t id;
  Cipher cipher;
  size_t key_bytes;
};

HpkeAead AeadOf(Aead aead) {
  if (aead == Aead::kAes128Gcm) return {1, Cipher::kAes128Gcm, 16};
  if (aead == Aead::kChacha20Poly1305)
    return {3, Cipher::kChacha20Poly1305, 32};
  return {2, Cipher::kAes256Gcm, 32};
}

SecretBytes Join(std::initializer_list<ByteView> parts) {
  SecretBytes all;
  for (const ByteView part : parts)
    all.insert(all.end(), part.begin(), part.end());
  return all;
}

std::array<uint8_t, 2> BigEndian(size_t number) {
  return {static_cast<uint8_t>(number >> 8), static_cast<uint8_t>(number)};
}

struct Labelled {
  std::string_view label;
  ByteView value;
};

// Section 4: HKDF, with every input bound to a label and to the algorithms.
class LabelledKdf {
 public:
  LabelledKdf(const HkdfHash& hash, SecretBytes suite_id)
      : hash_(hash), suite_id_(std::move(suite_id)) {}

  // This extracts without a salt.
  absl::Status Extract(Labelled input, MutableByteView out) const {
    return HkdfExtract(hash_, Bind(input), {}, out);
  }

  absl::Status ExtractAndExpand(ByteView salt, Labelled input, Labelled info,
                                MutableByteView out) const {
    return Hkdf(hash_, Bind(input), salt,
                Join({BigEndian(out.size()), Bind(info)}), out);
  }

 private:
  SecretBytes Bind(Labelled input) const {
    return Join(
        {AsBytes("HPKE-v1"), suite_id_, AsBytes(input.label), input.value});
  }

  HkdfHash hash_;
  SecretBytes suite_id_;
};

struct MessageKey {
  Cipher cipher;
  SecretBytes key;
  SecretBytes nonce;  // The first message takes the base nonce as it is.
};

// Section 5.1. It takes the KEM's secret out of the response, which must not
// reveal it.
absl::StatusOr<MessageKey> ScheduleKey(const HpkeKem& kem,
                                       const PassCall& call) {
  const SecretBytes secret = std::exchange(call.response.shared_secret, {});
  const HpkeAead aead = AeadOf(call.request.aead);
  const auto [kdf_id, hash] = KdfOf(call.request.kdf);
  const LabelledKdf kdf(hash, Join({AsBytes("HPKE"), BigEndian(kem.id),
                                    BigEndian(kdf_id), BigEndian(aead.id)}));
  // Its first byte is the mode, 0, which has no pre-shared key.
  Bytes context(1 + 2 * hash.bytes);
  ABSL_RETURN_IF_ERROR(kdf.Extract(
      {"psk_id_hash"}, MutableByteView(context).subspan(1, hash.bytes)));
  ABSL_RETURN_IF_ERROR(kdf.Extract({"info_hash", call.request.info},
                                   MutableByteView(context).last(hash.bytes)));
  MessageKey message = {aead.cipher, SecretBytes(aead.key_bytes),
                        SecretBytes(kAeadNonceBytes)};
  ABSL_RETURN_IF_ERROR(
      kdf.ExtractAndExpand(secret, {"secret"}, {"key", context}, message.key));
  ABSL_RETURN_IF_ERROR(kdf.ExtractAndExpand(
      secret, {"secret"}, {"base_nonce", context}, message.nonce));
  return message;
}

absl::Status DecryptionFailed() {
  return Refusal(Reason::kDecryptionFailed,
                 "ciphertext was altered, or made with another key, info, aad, "
                 "aead or kdf");
}

}  // namespace

void HpkeEncrypt(const KeyEncapsulation& scheme, const HpkeKem& kem,
                 const Pass& pass) {
  scheme.Encapsulate(pass);
  pass.ForEach([&](const PassCall& call) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(const MessageKey message, ScheduleKey(kem, call));
    ABSL_ASSIGN_OR_RETURN(const Bytes sealed,
                          AeadSeal(message.cipher, message.key, message.nonce,
                                   call.request.aad, call.request.plaintext));
    Bytes& ciphertext = call.response.ciphertext;
    ciphertext.insert(ciphertext.end(), sealed.begin(), sealed.end());
    return absl::OkStatus();
  });
}

void HpkeDecrypt(const KeyEncapsulation& scheme, const HpkeKem& kem,
                 const Pass& pass) {
  // The KEM sees each ciphertext without the message that follows its enc.
  const PerCall<Request> cut =
      pass.Map<Request>([&](const PassCall& call) -> absl::StatusOr<Request> {
        Request request = call.request;
        if (request.ciphertext.size() < kem.enc_bytes)
          return DecryptionFailed();
        request.ciphertext = request.ciphertext.first(kem.enc_bytes);
        return request;
      });
  std::vector<PassCall> calls;
  pass.ForEach(
      [&](const PassCall& call, const Request& request) {
        calls.push_back({request, call.response});
      },
      cut);
  if (calls.empty()) return;
  scheme.Decapsulate(Pass(pass.resources(), calls));
  for (const PassCall& call : calls) {
    if (IsKeyFault(ReasonOf(call.response.status)))
      call.response.status = DecryptionFailed();
  }

  pass.ForEach([&](const PassCall& call) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(const MessageKey message, ScheduleKey(kem, call));
    std::optional<SecretBytes> plaintext =
        AeadOpen(message.cipher, message.key, message.nonce, call.request.aad,
                 call.request.ciphertext.subspan(kem.enc_bytes));
    if (!plaintext) return DecryptionFailed();
    call.response.plaintext = *std::move(plaintext);
    return absl::OkStatus();
  });
}

absl::Status DhkemSecret(const HpkeKem& kem, ByteView dh, ByteView enc,
                         ByteView recipient_key, MutableByteView secret) {
  // The KEM has a hash of its own, whichever one the message uses.
  return LabelledKdf(kSha256, Join({AsBytes("KEM"), BigEndian(kem.id)}))
      .ExtractAndExpand({}, {"eae_prk", dh},
                        {"shared_secret", Join({enc, recipient_key})}, secret);
}

}  // namespace isokex
