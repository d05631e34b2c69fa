#include "tests/service/support/operations.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace isokex::test {

v1::PrivateKey Raw(std::string_view bytes) {
  v1::PrivateKey key;
  key.set_raw(bytes);
  return key;
}

v1::PrivateKey Sealed(std::string_view bytes) {
  v1::PrivateKey key;
  key.set_sealed(bytes);
  return key;
}

v1::Operation Generate(v1::Suite suite, v1::Role role) {
  v1::Operation operation;
  auto& request = *operation.mutable_generate_key_pair();
  request.set_suite(suite);
  request.set_role(role);
  return operation;
}

v1::Operation Derive(v1::Suite suite, v1::Role role,
                     const v1::PrivateKey& key) {
  v1::Operation operation;
  auto& request = *operation.mutable_derive_public_key();
  request.set_suite(suite);
  request.set_role(role);
  *request.mutable_private_key() = key;
  return operation;
}

v1::Operation Agree(v1::Suite suite, v1::Role role, const v1::PrivateKey& key,
                    std::string_view peer_public_key) {
  v1::Operation operation;
  auto& request = *operation.mutable_compute_shared_secret();
  request.set_suite(suite);
  request.set_role(role);
  *request.mutable_private_key() = key;
  request.set_peer_public_key(peer_public_key);
  return operation;
}

v1::Operation Accept(v1::Suite suite, v1::Role role,
                     std::string_view peer_public_key) {
  v1::Operation operation;
  auto& request = *operation.mutable_accept_exchange();
  request.set_suite(suite);
  request.set_role(role);
  request.set_peer_public_key(peer_public_key);
  return operation;
}

v1::Operation Validate(v1::Suite suite, v1::Role role, std::string_view key) {
  v1::Operation operation;
  auto& request = *operation.mutable_validate_public_key();
  request.set_suite(suite);
  request.set_role(role);
  request.set_public_key(key);
  return operation;
}

v1::Operation Compress(v1::Suite suite, v1::Role role, std::string_view key) {
  v1::Operation operation;
  auto& request = *operation.mutable_compress_public_key();
  request.set_suite(suite);
  request.set_role(role);
  request.set_public_key(key);
  return operation;
}

v1::Operation Decompress(v1::Suite suite, v1::Role role, std::string_view key) {
  v1::Operation operation;
  auto& request = *operation.mutable_decompress_public_key();
  request.set_suite(suite);
  request.set_role(role);
  request.set_public_key(key);
  return operation;
}

v1::Operation Encapsulate(v1::Suite suite, std::string_view public_key) {
  v1::Operation operation;
  auto& request = *operation.mutable_encapsulate();
  request.set_suite(suite);
  request.set_public_key(public_key);
  return operation;
}

v1::Operation Decapsulate(v1::Suite suite, const v1::PrivateKey& key,
                          std::string_view ciphertext) {
  v1::Operation operation;
  auto& request = *operation.mutable_decapsulate();
  request.set_suite(suite);
  *request.mutable_private_key() = key;
  request.set_ciphertext(ciphertext);
  return operation;
}

v1::Operation Seal(v1::Suite suite, v1::Role role, const v1::PrivateKey& key,
                   uint32_t ttl_seconds) {
  v1::Operation operation;
  auto& request = *operation.mutable_seal_private_key();
  request.set_suite(suite);
  request.set_role(role);
  *request.mutable_private_key() = key;
  request.set_ttl_seconds(ttl_seconds);
  return operation;
}

v1::Operation GenerateSealed(v1::Suite suite, v1::Role role,
                             uint32_t ttl_seconds) {
  v1::Operation operation = Generate(suite, role);
  operation.mutable_generate_key_pair()->set_seal(true);
  operation.mutable_generate_key_pair()->set_ttl_seconds(ttl_seconds);
  return operation;
}

v1::BatchRequest Repeat(const v1::Operation& operation, int count) {
  v1::BatchRequest batch;
  for (int i = 0; i < count; ++i) *batch.add_operations() = operation;
  return batch;
}

std::string KeyringLine(std::string_view id) {
  return absl::StrCat(id, " ", absl::Base64Escape(std::string(32, id.back())),
                      "\n");
}

}  // namespace isokex::test
