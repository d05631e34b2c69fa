// The C interface's key files, which are read and written by the command's
// code.

#include <cstdint>
#include <utility>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "keys/files/key_file.h"
#include "keys/files/key_format.h"
#include "library/c/isokex.h"
#include "library/c/library_call.h"

namespace isokex {
namespace {

absl::StatusOr<NamedKey> KeyOf(const absl::StatusOr<KeyFile>& file,
                               const isokex_key_info& info) {
  ABSL_RETURN_IF_ERROR(file.status());
  KeyClaims claims = {.suite = static_cast<Suite>(info.suite),
                      .role = static_cast<Role>(info.role)};
  if (info.half == ISOKEX_PUBLIC) claims.half = KeyHalf::kPublic;
  if (info.half == ISOKEX_PRIVATE) claims.half = KeyHalf::kPrivate;
  if ((info.half != 0 && !claims.half) ||
      (info.suite != 0 && FindSuite(claims.suite) == nullptr) ||
      info.role < 0 || info.role > ISOKEX_BOB) {
    return Refusal(Reason::kBadField, "the suite, role or half is unknown");
  }
  return file->Load(claims);
}

absl::Status SaveGivenKey(const char* path, const isokex_key_info& info,
                          ByteView bytes, const char* format_name) {
  ABSL_ASSIGN_OR_RETURN(
      const KeyFormat format,
      ParseKeyFormat(format_name != nullptr ? format_name : "pem"));
  // As a bare file, the bytes get every check that loading them would make.
  ABSL_ASSIGN_OR_RETURN(
      const NamedKey key,
      KeyOf(KeyFile::Parse(FormatBytes(bytes, KeyFormat::kHex)), info));
  return SaveKey(path, key, format);
}

}  // namespace
}  // namespace isokex

int32_t isokex_load_key(const char* path, isokex_key_info* info,
                        isokex_response* response) {
  const auto load = [&]() -> isokex::Response {
    auto key = isokex::KeyOf(isokex::ReadKeyFile(path), *info);
    if (!key.ok()) return {.status = key.status()};
    const bool is_private = key->half == isokex::KeyHalf::kPrivate;
    *info = {.suite = static_cast<int32_t>(key->suite),
             .role = static_cast<int32_t>(key->role),
             .half = is_private ? ISOKEX_PRIVATE : ISOKEX_PUBLIC,
             .flags = key->is_sealed ? uint32_t{ISOKEX_KEY_IS_SEALED} : 0};
    if (is_private) return {.private_key = std::move(key->bytes)};
    return {.public_key = {key->bytes.begin(), key->bytes.end()}};
  };
  return isokex::RunOnNewStack(load, response);
}

int32_t isokex_save_key(const char* path, const isokex_key_info* info,
                        const uint8_t* key, size_t size, const char* format,
                        isokex_response* failure) {
  const auto save = [&]() -> isokex::Response {
    return {.status = isokex::SaveGivenKey(path, *info, {key, size}, format)};
  };
  return isokex::RunOnNewStack(save, failure);
}
