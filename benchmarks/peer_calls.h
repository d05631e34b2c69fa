// Calls other implementations, if the folder that ISOKEX_PEERS names holds them
// as shared libraries. docs/performance.md lists their names.

#ifndef ISOKEX_BENCHMARKS_PEER_CALLS_H_
#define ISOKEX_BENCHMARKS_PEER_CALLS_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "benchmarks/workload.h"
#include "core/suite.h"

namespace isokex {

// Every function of theirs takes two or three byte strings.
using PeerFunction = void (*)(const void*, const void*, const void*);

// These are enough for eight of anything.
struct PeerBuffers {
  alignas(64) uint8_t public_key[8192], private_key[8192],
      ciphertext[8192], secret[8192];
};

// Returns a function of LIBRARY.so in the folder ISOKEX_PEERS, or null.
void* FindPeer(const std::string& library, const std::string& name);
inline PeerFunction FindPeerFunction(const std::string& library,
                                     const std::string& name) {
  return reinterpret_cast<PeerFunction>(FindPeer(library, name));
}

// This computes a request, and returns its result if ours must be the same.
using PeerCall = std::function<ByteView(const Request&)>;

// These two return null if the peer is absent, or lacks the operation.
PeerCall MicrosoftsCall(const Workload& workload);
// Its action always validates the curve, even the starting one.
PeerCall HighctidhsCall(const SuiteInfo& suite);

// Stops the program if the peer gets another answer, since it would not be
// doing the same work.
void CheckSameResult(std::string_view name, const PeerCall& call,
                     const Request& request);

}  // namespace isokex

#endif  // ISOKEX_BENCHMARKS_PEER_CALLS_H_
