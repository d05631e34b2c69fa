#include "core/base/bytes.h"

#include <cstring>

namespace isokex {

void Wipe(void* data, size_t size) {
  // OPENSSL_cleanse stores a word at a time, too slowly for megabytes.
  if (size != 0) explicit_bzero(data, size);
}

}  // namespace isokex
