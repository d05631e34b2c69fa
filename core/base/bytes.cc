#include "core/base/bytes.h"

#include <cstring>

namespace isokex {

void Wipe(void* data, size_t size) {
  // OPENSSL_cleanse stores a word at a time, too slowly for megabytes.
  if (size != 0) explicit_bzero(data, size);
}

[[gnu::noinline]] void WipeStack(size_t bytes) {
  Wipe(__builtin_alloca(bytes), bytes);
}

}  // namespace isokex
