// Times other implementations, if the folder that ISOKEX_PEERS names holds them
// as shared libraries. docs/performance.md lists their names.

#ifndef ISOKEX_BENCHMARKS_PEERS_H_
#define ISOKEX_BENCHMARKS_PEERS_H_

#include "benchmarks/workload.h"

namespace isokex {

// Adds "<workload>/microsoft", "/avxsike_ht" and "/avxsike_ll", where they
// exist.
void AddPeerTimings(const Workload& workload);

// A function of LIBRARY.so in the folder ISOKEX_PEERS, or null.
void* FindPeer(const std::string& library, const std::string& name);

}  // namespace isokex

#endif  // ISOKEX_BENCHMARKS_PEERS_H_
