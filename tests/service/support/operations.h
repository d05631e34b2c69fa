// Short ways to write the contract's operations, and a keyring's lines.

#ifndef ISOKEX_TESTS_SERVICE_SUPPORT_OPERATIONS_H_
#define ISOKEX_TESTS_SERVICE_SUPPORT_OPERATIONS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "isokex/v1/key_exchange.pb.h"

namespace isokex::test {

inline constexpr v1::Role kNoRole = v1::ROLE_UNSPECIFIED;

v1::PrivateKey Raw(std::string_view bytes);
v1::PrivateKey Sealed(std::string_view bytes);

v1::Operation Generate(v1::Suite suite, v1::Role role = kNoRole);
v1::Operation GenerateSealed(v1::Suite suite, v1::Role role = kNoRole,
                             uint32_t ttl_seconds = 0);
v1::Operation Derive(v1::Suite suite, v1::Role role, const v1::PrivateKey& key);
v1::Operation Agree(v1::Suite suite, v1::Role role, const v1::PrivateKey& key,
                    std::string_view peer_public_key);
v1::Operation Accept(v1::Suite suite, v1::Role role,
                     std::string_view peer_public_key);
v1::Operation Validate(v1::Suite suite, v1::Role role, std::string_view key);
v1::Operation Compress(v1::Suite suite, v1::Role role, std::string_view key);
v1::Operation Decompress(v1::Suite suite, v1::Role role, std::string_view key);
v1::Operation Encapsulate(v1::Suite suite, std::string_view public_key);
v1::Operation Decapsulate(v1::Suite suite, const v1::PrivateKey& key,
                          std::string_view ciphertext);
v1::Operation Seal(v1::Suite suite, v1::Role role, const v1::PrivateKey& key,
                   uint32_t ttl_seconds = 0);

v1::BatchRequest Repeat(const v1::Operation& operation, int count);

// A sealing key whose 32 bytes all equal the id's last character.
std::string KeyringLine(std::string_view id);

}  // namespace isokex::test

#endif  // ISOKEX_TESTS_SERVICE_SUPPORT_OPERATIONS_H_
