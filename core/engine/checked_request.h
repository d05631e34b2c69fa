// This file has the checks of a request that take no time, and the proof that
// it has passed them. A server checks a request once, before it queues it, and
// an Executor runs nothing else.

#ifndef ISOKEX_CORE_ENGINE_CHECKED_REQUEST_H_
#define ISOKEX_CORE_ENGINE_CHECKED_REQUEST_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

class Scheme;
struct OperationInputs;
struct OperationSpec;

// Returns the request with every field unset that is not among the inputs.
Request WithOnly(const OperationInputs& inputs, Request request);

// This is a request whose suite, operation, role and encoding are sound.
class CheckedFields {
 public:
  // Makes the checks of CheckFields.
  static absl::StatusOr<CheckedFields> Of(const Request& request);

  // The fields that its operation lacks are unset.
  const Request& request() const { return request_; }
  const SuiteInfo& suite() const { return *suite_; }
  const Scheme& scheme() const { return *scheme_; }
  const OperationSpec& operation() const { return *operation_; }

  // Supplies a key that was not at hand before, such as a sealed one.
  void set_private_key(ByteView key) { request_.private_key = key; }
  void set_derivation(const KeyDerivation* derivation) {
    request_.derivation = derivation;
  }

 private:
  CheckedFields() = default;

  Request request_;
  const SuiteInfo* suite_;
  const Scheme* scheme_;
  const OperationSpec* operation_;
};

// This is a request whose keys and ciphertext are fit to compute with too. It
// points to the caller's bytes, as a Request does.
class CheckedRequest {
 public:
  // Checks the fields, the private key, and then the length of the public key
  // or ciphertext. The first form makes only the checks that remain.
  static absl::StatusOr<CheckedRequest> Of(const CheckedFields& fields);
  static absl::StatusOr<CheckedRequest> Of(const Request& request);

  const CheckedFields& fields() const { return fields_; }
  const Request& request() const { return fields_.request(); }
  // Requests can share lanes exactly when this number is equal.
  uint32_t lane_group() const { return lane_group_; }
  // Returns roughly the microseconds that the request takes by itself on the
  // adx back end at 3 GHz, for weighing it against others.
  uint32_t estimated_micros() const { return estimated_micros_; }
  // Returns whether computing it is long, and calls a Pacer.
  bool is_paced() const;

 private:
  explicit CheckedRequest(const CheckedFields& fields);

  CheckedFields fields_;
  uint32_t lane_group_;
  uint32_t estimated_micros_;
};

// Estimates as CheckedRequest does, for a client that may hold only a sealed
// key. It returns 0 for a request whose fields would be refused.
uint32_t EstimatedMicros(const Request& request);

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_CHECKED_REQUEST_H_
