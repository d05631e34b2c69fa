#include "core/schemes/operations.h"

#include <cstddef>
#include <iterator>
#include <optional>
#include <string_view>

#include "core/suite.h"

namespace isokex {

const OperationShape* ShapeOf(Operation operation) {
  constexpr Kind kExchange = Kind::kKeyExchange;
  static constexpr OperationShape kShapes[] = {
      {.name = "GenerateKeyPair", .encoding = true},
      {.name = "DerivePublicKey", .encoding = true, .private_key = true},
      {.name = "ComputeSharedSecret",
       .kind = kExchange,
       .private_key = true,
       .public_key = true,
       .peer = true,
       .skip_validation = true},
      {.name = "AcceptExchange",
       .kind = kExchange,
       .encoding = true,
       .public_key = true,
       .peer = true,
       .skip_validation = true},
      {.name = "ValidatePublicKey", .public_key = true},
      {.name = "CompressPublicKey", .kind = kExchange, .public_key = true},
      {.name = "DecompressPublicKey", .kind = kExchange, .public_key = true},
      {.name = "Encapsulate",
       .kind = Kind::kKem,
       .public_key = true,
       .skip_validation = true},
      {.name = "Decapsulate", .kind = Kind::kKem, .private_key = true},
  };
  const auto index = static_cast<size_t>(operation);
  return index < std::size(kShapes) ? &kShapes[index] : nullptr;
}

std::string_view OperationName(Operation operation) {
  const OperationShape* shape = ShapeOf(operation);
  return shape == nullptr ? "Unknown" : shape->name;
}

bool SkipsValidation(const Request& request) {
  return request.skip_validation && ShapeOf(request.operation)->skip_validation;
}

std::string_view PublicKeyField(Operation operation) {
  return ShapeOf(operation)->peer ? "peer_public_key" : "public_key";
}

}  // namespace isokex
