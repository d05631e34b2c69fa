// Times the other implementations of SIDH and SIKE that peer_calls.h finds.

#ifndef ISOKEX_BENCHMARKS_PEERS_H_
#define ISOKEX_BENCHMARKS_PEERS_H_

#include "benchmarks/workload.h"

namespace isokex {

// Adds "<workload>/microsoft", "/avxsike_ht" and "/avxsike_ll", where they
// exist.
void AddPeerTimings(const Workload& workload);

}  // namespace isokex

#endif  // ISOKEX_BENCHMARKS_PEERS_H_
