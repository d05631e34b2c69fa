#include "core/sidh/lanes/table_cache.h"

#include <map>
#include <mutex>

namespace isokex::sidh {

struct TableCache::State {
  struct Entry {
    std::once_flag once;
    const void* table = nullptr;
  };

  std::mutex mutex;
  std::map<const ParameterSet*, Entry> entries;
};

TableCache::TableCache() : state_(new State) {}

const void* TableCache::Get(const ParameterSet& set, Builder build) {
  std::unique_lock lock(state_->mutex);
  State::Entry& entry = state_->entries[&set];
  // Building takes milliseconds, for which other sets need not wait.
  lock.unlock();
  std::call_once(entry.once, [&] { entry.table = build(set); });
  return entry.table;
}

}  // namespace isokex::sidh
