// A private key of CTIDH has a signed byte for each degree, in rising order.

#ifndef ISOKEX_CORE_CTIDH_PRIVATE_KEY_H_
#define ISOKEX_CORE_CTIDH_PRIVATE_KEY_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/ctidh/arithmetic.h"
#include "core/ctidh/parameter_set.h"

namespace isokex::ctidh {

// Fails with BAD_PRIVATE_KEY if a key of the right length is all zero or
// exceeds a batch's bound.
absl::Status CheckExponents(const ParameterSet& set, ByteView key);

Exponents ReadExponents(ByteView key);

// Draws a key uniformly among those within the bounds. It reads the same bytes
// as highctidh and makes the same key of them, since Sphinx derives keys from a
// stream.
absl::StatusOr<SecretBytes> DrawPrivateKey(const ParameterSet& set,
                                           RandomSource& random);

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_PRIVATE_KEY_H_
