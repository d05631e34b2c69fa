#ifndef ISOKEX_SERVICE_TOKENS_RECENT_MAP_H_
#define ISOKEX_SERVICE_TOKENS_RECENT_MAP_H_

#include <cstddef>
#include <unordered_map>
#include <utility>

#include "absl/hash/hash.h"

namespace isokex {

// This map keeps the `kKept` entries that were used last, and never holds more
// than twice as many. It is not thread-safe.
template <class Key, class Value, size_t kKept>
class RecentMap {
 public:
  // The result is null, or valid until the next call.
  Value* Find(const Key& key) {
    if (const auto found = newer_.find(key); found != newer_.end()) {
      return &found->second;
    }
    auto older = older_.extract(key);
    return older ? &Set(key, std::move(older.mapped())) : nullptr;
  }

  Value& Set(const Key& key, Value value) {
    if (newer_.size() >= kKept) older_ = std::exchange(newer_, {});
    return newer_.insert_or_assign(key, std::move(value)).first->second;
  }

 private:
  std::unordered_map<Key, Value, absl::Hash<Key>> newer_;
  std::unordered_map<Key, Value, absl::Hash<Key>> older_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TOKENS_RECENT_MAP_H_
