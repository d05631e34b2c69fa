// The requests that are timed: the same keys for every back end and peer.

#ifndef ISOKEX_BENCHMARKS_WORKLOAD_H_
#define ISOKEX_BENCHMARKS_WORKLOAD_H_

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "core/suite.h"

namespace isokex {

inline constexpr size_t kKeys = 16;

struct Workload {
  // Such as "SIDH_P434/secret_A".
  std::string name;
  // What is asked, before any key is filled in.
  Request shape;
};

std::vector<Workload> AllWorkloads();

// kKeys requests of the workload's shape, which last for good.
const std::vector<Request>& RequestsOf(const Workload& workload);

// Stops the program if the request fails.
std::vector<Response> MustRun(Engine& engine,
                              std::span<const Request> requests);
Response MustRun(Engine& engine, const Request& request);

}  // namespace isokex

#endif  // ISOKEX_BENCHMARKS_WORKLOAD_H_
