#include "core/engine/checked_request.h"

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "core/engine/catalog.h"
#include "core/engine/length_checks.h"
#include "core/engine/operations.h"
#include "core/scheme/scheme.h"

namespace isokex {
namespace {

absl::Status BadField(std::string_view message) {
  return Refusal(Reason::kBadField, message);
}

absl::Status CheckSuite(Suite suite) {
  if (FindSuite(suite) != nullptr) return absl::OkStatus();
  return BadField(
      suite == Suite::kUnspecified
          ? "suite is unset; ListSuites shows the choices"
          : absl::StrCat("suite ", static_cast<int>(suite),
                         " is unknown; ListSuites shows the choices"));
}

// What a suite of some kind is called, and what it is mainly for.
struct KindWords {
  std::string_view noun;
  std::string_view operations;
};

KindWords WordsFor(Kind kind) {
  switch (kind) {
    case Kind::kKeyExchange:
      return {"a key exchange", "ComputeSharedSecret and AcceptExchange"};
    case Kind::kKem:
      return {"a KEM", "Encapsulate and Decapsulate"};
    case Kind::kNonInteractive:
      return {"a non-interactive key exchange",
              "ComputeSharedSecret and AcceptExchange"};
  }
  return {};
}

absl::Status CheckRole(const SuiteInfo& suite, Role role) {
  if (suite.key_sizes.front().role == Role::kUnspecified) {
    if (role == Role::kUnspecified) return absl::OkStatus();
    return BadField(absl::StrCat("role must be unset; ", suite.name, " is ",
                                 WordsFor(suite.kind).noun,
                                 " and has no roles"));
  }
  if (role == Role::kAlice || role == Role::kBob) return absl::OkStatus();
  return BadField(
      absl::StrCat("role ",
                   role == Role::kUnspecified
                       ? "is unset"
                       : absl::StrCat(static_cast<int>(role), " is unknown"),
                   "; ", suite.name, " takes ROLE_ALICE or ROLE_BOB"));
}

absl::Status CheckEncoding(const SuiteInfo& suite, const Scheme& scheme,
                           Encoding encoding) {
  if (encoding == Encoding::kUnspecified) return absl::OkStatus();
  if (As<KeyCompression>(scheme) == nullptr) {
    return BadField(absl::StrCat("encoding must be unset; ", suite.name, " is ",
                                 WordsFor(suite.kind).noun,
                                 " and has only its own"));
  }
  if (encoding == Encoding::kPlain || encoding == Encoding::kCompressed)
    return absl::OkStatus();
  return BadField(
      absl::StrCat("encoding ", static_cast<int>(encoding),
                   " is unknown; use ENCODING_PLAIN or ENCODING_COMPRESSED"));
}

absl::Status CheckAead(Aead aead) {
  if (aead >= Aead::kUnspecified && aead <= Aead::kChacha20Poly1305)
    return absl::OkStatus();
  return BadField(absl::StrCat("aead ", static_cast<int>(aead),
                               " is unknown; leave it unset for AES-256-GCM"));
}

absl::Status CheckKdf(Kdf kdf) {
  if (kdf >= Kdf::kUnspecified && kdf <= Kdf::kHkdfSha512)
    return absl::OkStatus();
  return BadField(absl::StrCat("kdf ", static_cast<int>(kdf),
                               " is unknown; leave it unset for HKDF-SHA256"));
}

// The checks of Encrypt's fields start their messages with the field's name.
absl::Status AboutNewField(const absl::Status& status) {
  if (status.ok()) return status;
  return Refusal(ReasonOf(status), absl::StrCat("new_", status.message()));
}

absl::Status CheckMessageContext(const Request& request) {
  ABSL_RETURN_IF_ERROR(CheckAead(request.aead));
  ABSL_RETURN_IF_ERROR(CheckKdf(request.kdf));
  return CheckMessageLengths(request);
}

absl::Status CheckRecipient(const Request& request) {
  ABSL_RETURN_IF_ERROR(AboutNewField(CheckSuite(request.new_suite)));
  if (As<MessageEncryption>(*FindScheme(request.new_suite)) == nullptr) {
    return Refusal(
        Reason::kUnsupportedOperation,
        absl::StrCat("new_suite is ", FindSuite(request.new_suite)->name,
                     ", which has no Encrypt; use X_WING"));
  }
  return AboutNewField(CheckMessageContext(EncryptingHalf(request)));
}

// Says whether the ciphertext is a message of HPKE, and not a KEM's own.
bool OpensMessage(const CheckedFields& fields) {
  return fields.operation().inputs.message_context &&
         OpeningOperation(fields.scheme()) == Operation::kDecrypt;
}

// To ignore these fields would let a caller believe that they were checked.
absl::Status CheckNoMessageContext(const CheckedFields& fields) {
  const Request& request = fields.request();
  if (request.info.empty() && request.aad.empty() &&
      request.aead == Aead::kUnspecified && request.kdf == Kdf::kUnspecified) {
    return absl::OkStatus();
  }
  return BadField(absl::StrCat(
      "info, aad, aead and kdf must be unset, since a ciphertext of ",
      fields.suite().name,
      " has none; new_info, new_aad, new_aead and new_kdf are the new "
      "message's"));
}

// A scheme's check may leave parts of the key on the stack.
absl::Status CheckKeyAndWipe(const SuiteInfo& suite, const Scheme& scheme,
                             Role role, ByteView private_key) {
  absl::Status status = scheme.CheckPrivateKey(suite, role, private_key);
  constexpr size_t kStackBytes = size_t{8} * 1024;
  WipeStack(kStackBytes);
  return status;
}

uint32_t LaneGroupOf(const CheckedFields& fields) {
  const Request& request = fields.request();
  return static_cast<uint32_t>(request.suite) << 24 |
         static_cast<uint32_t>(request.operation) << 16 |
         fields.scheme().Variant(request) << 8 |
         static_cast<uint32_t>(request.role) << 1 |
         static_cast<uint32_t>(request.skip_validation);
}

bool Computes(const CheckedFields& fields) {
  return fields.operation().implementation.computes(fields.scheme());
}

uint32_t MicrosOf(const CheckedFields& fields) {
  constexpr uint32_t kMicrosOfAnyCall = 10;
  if (!Computes(fields)) return kMicrosOfAnyCall;
  const Steps& count = fields.operation().steps;
  const Steps micros = fields.scheme().MicrosOfSteps(fields.request());
  const bool validates = !fields.request().skip_validation;
  const uint32_t second_half =
      fields.operation().inputs.recipient
          ? EstimatedMicros(EncryptingHalf(fields.request()))
          : 0;
  return second_half + count.generate * micros.generate +
         (validates ? count.validate * micros.validate : 0) +
         count.agree * micros.agree + count.compress * micros.compress +
         count.decompress * micros.decompress;
}

}  // namespace

Request WithOnly(const OperationInputs& inputs, Request request) {
  if (!inputs.role) request.role = {};
  if (!inputs.encoding) request.encoding = {};
  if (!inputs.skip_validation) request.skip_validation = false;
  if (!inputs.private_key) request.private_key = {};
  if (inputs.public_key == PublicKeyInput::kNone) request.public_key = {};
  if (!inputs.ciphertext) request.ciphertext = {};
  if (!inputs.plaintext) request.plaintext = {};
  if (!inputs.message_context) {
    request.info = request.aad = {};
    request.aead = {};
    request.kdf = {};
  }
  if (!inputs.implicit_rejection) request.implicit_rejection = false;
  if (!inputs.recipient) {
    request.new_suite = {};
    request.new_public_key = request.new_info = request.new_aad = {};
    request.new_aead = {};
    request.new_kdf = {};
    request.derivation = nullptr;
  }
  return request;
}

absl::StatusOr<CheckedFields> CheckedFields::Of(const Request& request) {
  ABSL_RETURN_IF_ERROR(CheckSuite(request.suite));
  CheckedFields fields;
  const SuiteInfo& suite = *(fields.suite_ = FindSuite(request.suite));
  fields.scheme_ = FindScheme(request.suite);
  fields.operation_ = FindOperation(request.operation);
  if (fields.operation_ == nullptr) return BadField("operation is unknown");
  if (!fields.operation_->implementation.offered_by(fields.scheme())) {
    const KindWords kind = WordsFor(suite.kind);
    return Refusal(
        Reason::kUnsupportedOperation,
        absl::StrCat(suite.name, " has no ", fields.operation_->name,
                     ": it is ", kind.noun, ", for ", kind.operations));
  }
  fields.request_ = WithOnly(fields.operation_->inputs, request);
  if (fields.operation_->inputs.role)
    ABSL_RETURN_IF_ERROR(CheckRole(suite, fields.request_.role));
  ABSL_RETURN_IF_ERROR(
      CheckEncoding(suite, fields.scheme(), fields.request_.encoding));
  ABSL_RETURN_IF_ERROR(CheckMessageContext(fields.request_));
  if (fields.operation_->inputs.recipient) {
    if (!OpensMessage(fields))
      ABSL_RETURN_IF_ERROR(CheckNoMessageContext(fields));
    ABSL_RETURN_IF_ERROR(CheckRecipient(fields.request_));
  }
  return fields;
}

absl::StatusOr<CheckedRequest> CheckedRequest::Of(const CheckedFields& fields) {
  const Request& request = fields.request();
  const OperationInputs& inputs = fields.operation().inputs;
  if (inputs.private_key) {
    ABSL_RETURN_IF_ERROR(CheckKeyAndWipe(fields.suite(), fields.scheme(),
                                         request.role, request.private_key));
  }
  if (inputs.public_key != PublicKeyInput::kNone) {
    const bool peers = inputs.public_key == PublicKeyInput::kPeers;
    ABSL_RETURN_IF_ERROR(CheckPublicKeyLength(
        fields.suite(), peers ? OtherRole(request.role) : request.role,
        peers ? "peer_public_key" : "public_key", request.public_key.size()));
  }
  if (inputs.recipient) {
    ABSL_RETURN_IF_ERROR(
        CheckPublicKeyLength(*FindSuite(request.new_suite), Role::kUnspecified,
                             "new_public_key", request.new_public_key.size()));
  }
  if (inputs.ciphertext) {
    ABSL_RETURN_IF_ERROR(
        (OpensMessage(fields) ? CheckEncryptedLength : CheckCiphertextLength)(
            fields.suite(), request.ciphertext.size()));
  }
  return CheckedRequest(fields);
}

absl::StatusOr<CheckedRequest> CheckedRequest::Of(const Request& request) {
  ABSL_ASSIGN_OR_RETURN(const CheckedFields fields, CheckedFields::Of(request));
  return Of(fields);
}

bool CheckedRequest::is_paced() const {
  return fields_.scheme().IsPaced() && Computes(fields_);
}

CheckedRequest::CheckedRequest(const CheckedFields& fields)
    : fields_(fields),
      lane_group_(LaneGroupOf(fields)),
      estimated_micros_(MicrosOf(fields)) {}

uint32_t EstimatedMicros(const Request& request) {
  const absl::StatusOr<CheckedFields> fields = CheckedFields::Of(request);
  return fields.ok() ? MicrosOf(*fields) : 0;
}

// suite.h offers two of the checks by themselves.

absl::Status CheckFields(const Request& request) {
  return CheckedFields::Of(request).status();
}

absl::Status CheckPrivateKey(Suite suite, Role role, ByteView private_key) {
  ABSL_RETURN_IF_ERROR(CheckSuite(suite));
  ABSL_RETURN_IF_ERROR(CheckRole(*FindSuite(suite), role));
  return CheckKeyAndWipe(*FindSuite(suite), *FindScheme(suite), role,
                         private_key);
}

}  // namespace isokex
