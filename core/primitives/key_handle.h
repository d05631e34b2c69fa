// A KeyHandle owns one of OpenSSL's keys, for headers that must not include
// OpenSSL's.

#ifndef ISOKEX_CORE_PRIMITIVES_KEY_HANDLE_H_
#define ISOKEX_CORE_PRIMITIVES_KEY_HANDLE_H_

#include <memory>

struct evp_pkey_st;

namespace isokex::openssl {

struct FreeKey {
  void operator()(evp_pkey_st* key) const;
};
using KeyHandle = std::unique_ptr<evp_pkey_st, FreeKey>;

}  // namespace isokex::openssl

#endif  // ISOKEX_CORE_PRIMITIVES_KEY_HANDLE_H_
