// What the fuzz targets share.

#ifndef ISOKEX_TESTS_FUZZ_FUZZING_H_
#define ISOKEX_TESTS_FUZZ_FUZZING_H_

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdio>
#include <cstdlib>
#include <source_location>

#include "core/suite.h"

namespace isokex {

inline void Require(
    bool holds, std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: a requirement failed\n", where.file_name(),
               where.line());
  std::abort();
}

inline Engine& TheEngine() {
  static auto* const engine = new Engine(*Engine::Create());
  return *engine;
}

// Every failure must be a refusal, never an internal error.
inline Response Ask(const Request& request) {
  Response response = TheEngine().Run(request);
  Require(response.status.ok() ||
          ReasonOf(response.status) != Reason::kUnspecified);
  return response;
}

// Random bytes die at the first check, so most inputs are edits of valid ones.
// An edit that misses a key's curve leaves it on a real supersingular one.
inline Bytes Edited(ByteView valid, FuzzedDataProvider& input) {
  Bytes bytes(valid.begin(), valid.end());
  for (int edits = input.ConsumeIntegralInRange(0, 4);
       edits > 0 && !bytes.empty(); --edits) {
    const auto at = input.ConsumeIntegralInRange<size_t>(0, bytes.size() - 1);
    const auto end = input.ConsumeIntegralInRange<size_t>(at, bytes.size());
    const auto value = input.ConsumeIntegral<uint8_t>();
    switch (input.ConsumeIntegralInRange(0, 7)) {
      case 0:
        bytes.resize(at + value % 3);
        break;
      case 1:
        std::fill(bytes.begin() + at, bytes.begin() + end, value);
        break;
      case 2:
        std::rotate(bytes.begin(), bytes.begin() + at, bytes.begin() + end);
        break;
      case 3:
        input.ConsumeData(&bytes[at], end - at);
        break;
      default:
        bytes[at] ^= value;
    }
  }
  return bytes;
}

}  // namespace isokex

#endif  // ISOKEX_TESTS_FUZZ_FUZZING_H_
