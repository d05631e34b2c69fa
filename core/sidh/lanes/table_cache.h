// A TableCache keeps one table for each parameter set. It does not know their
// type, so that it is compiled once for all primes and back ends.

#ifndef ISOKEX_CORE_SIDH_LANES_TABLE_CACHE_H_
#define ISOKEX_CORE_SIDH_LANES_TABLE_CACHE_H_

namespace isokex::sidh {

struct ParameterSet;

// It is thread-safe, and is never destroyed.
class TableCache {
 public:
  using Builder = const void* (*)(const ParameterSet& set);

  TableCache();
  ~TableCache() = delete;

  // Returns the set's table, which the first call builds.
  const void* Get(const ParameterSet& set, Builder build);

 private:
  struct State;
  State* state_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_TABLE_CACHE_H_
