// Which fields each operation has.

#ifndef ISOKEX_CORE_SCHEMES_OPERATIONS_H_
#define ISOKEX_CORE_SCHEMES_OPERATIONS_H_

#include <optional>
#include <string_view>

#include "core/suite.h"

namespace isokex {

struct OperationShape {
  std::string_view name;
  // Unset if both kinds of suite have it.
  std::optional<Kind> kind;
  bool encoding = false;
  bool private_key = false;
  bool public_key = false;
  // Whether the public key is the other role's.
  bool peer = false;
  bool skip_validation = false;
};

// Null for a number that names no operation.
const OperationShape* ShapeOf(Operation operation);

bool SkipsValidation(const Request& request);

// "public_key", or "peer_public_key".
std::string_view PublicKeyField(Operation operation);

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_OPERATIONS_H_
