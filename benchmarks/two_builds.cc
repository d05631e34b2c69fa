// Usage: two_builds OLD_LIBRARY NEW_LIBRARY BACKEND PAIRS [PART_OF_A_NAME]
//
// Gives the time of each operation in a new build of libisokex.so, over that in
// an old one. The builds take turns in one thread, call by call, so the
// machine's drift cancels. That shows a change of 1%, where separate runs of
// core_benchmark can differ by 10%.

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "benchmarks/timings.h"
#include "library/c/isokex.h"

namespace isokex {
namespace {

constexpr int kKeys = 16;

[[noreturn]] void Fail(std::string_view message) {
  absl::FPrintF(stderr, "two_builds: %s\n", message);
  std::exit(1);
}

#define ISOKEX_FUNCTION(name) \
  reinterpret_cast<decltype(&(name))>(dlsym(library_, #name))

class Build {
 public:
  Build(const char* path, const char* backend)
      : library_(dlopen(path, RTLD_NOW)) {
    if (library_ == nullptr) Fail(dlerror());
    const isokex_options options = {.backend = backend};
    isokex_response failure;
    engine_ = ISOKEX_FUNCTION(isokex_open)(&options, &failure);
    if (engine_ == nullptr) Fail(failure.message);
  }

  const isokex_suite_info* SuiteAt(size_t index) const {
    return ISOKEX_FUNCTION(isokex_suite_at)(index);
  }

  // The response is kept until the program ends.
  isokex_response Run(const isokex_request& request) const {
    isokex_response response;
    if (ISOKEX_FUNCTION(isokex_run)(engine_, &request, &response) != 0)
      Fail(response.message);
    return response;
  }

  double MicrosOf(const isokex_request& request) const {
    const double start = ThreadMicros();
    isokex_response response = Run(request);
    ISOKEX_FUNCTION(isokex_free_response)(&response);
    return ThreadMicros() - start;
  }

 private:
  void* library_;
  isokex_engine* engine_;
};

struct Comparison {
  std::array<Build, 2> builds;
  int pairs;
  std::string_view filter;

  // `make` returns a request with new keys.
  void Time(const std::string& name,
            const std::function<isokex_request()>& make) const {
    if (!absl::StrContains(name, filter)) return;
    std::vector<isokex_request> requests(std::min(pairs, kKeys));
    std::ranges::generate(requests, make);
    // A first call builds the tables.
    for (const Build& build : builds) build.MicrosOf(requests[0]);
    std::vector<double> old_micros, ratios;
    for (int pair = 0; pair < pairs; ++pair) {
      std::array<double, 2> micros;
      for (const int turn : {pair % 2, 1 - (pair % 2)})
        micros[turn] = builds[turn].MicrosOf(requests[pair % requests.size()]);
      old_micros.push_back(micros[0]);
      ratios.push_back(micros[1] / micros[0]);
    }
    absl::PrintF("%-48s %10.1f us %7.3f\n", name, Median(old_micros),
                 Median(ratios));
  }

  void TimeOperations(const isokex_suite_info& suite, int32_t role) const;
};

void Comparison::TimeOperations(const isokex_suite_info& suite,
                                int32_t role) const {
  const Build& maker = builds[0];
  const auto new_pair = [&](int32_t owner, int32_t encoding = 0) {
    return maker.Run({ISOKEX_GENERATE_KEY_PAIR, suite.suite, owner, encoding});
  };
  const int32_t peer = role == 0 ? 0 : ISOKEX_ALICE + ISOKEX_BOB - role;
  const auto time = [&](std::string_view name, int32_t operation,
                        uint32_t flags, auto fill) {
    if ((suite.operations >> operation & 1) == 0) return;
    constexpr const char* kRoles[] = {"", "_A", "_B"};
    Time(absl::StrCat(suite.name, "/", name, kRoles[role]), [&] {
      isokex_request request = {operation, suite.suite, role};
      request.flags = flags;
      fill(request);
      return request;
    });
  };
  const auto own_key = [&](int32_t encoding) {
    return [&, encoding](isokex_request& request) {
      request.public_key = new_pair(role, encoding).public_key;
    };
  };
  const auto both_keys = [&](isokex_request& request) {
    request.private_key = new_pair(role).private_key;
    request.public_key = new_pair(peer).public_key;
  };
  time("keygen", ISOKEX_GENERATE_KEY_PAIR, 0, [](isokex_request&) {});
  if (role != 0)
    time("secret", ISOKEX_COMPUTE_SHARED_SECRET, ISOKEX_SKIP_VALIDATION,
         both_keys);
  time("validated_secret", ISOKEX_COMPUTE_SHARED_SECRET, 0, both_keys);
  time("validate", ISOKEX_VALIDATE_PUBLIC_KEY, 0, own_key(0));
  time("compress", ISOKEX_COMPRESS_PUBLIC_KEY, 0, own_key(ISOKEX_PLAIN));
  time("decompress", ISOKEX_DECOMPRESS_PUBLIC_KEY, 0,
       own_key(ISOKEX_COMPRESSED));
  time("encapsulate", ISOKEX_ENCAPSULATE, 0, own_key(0));
  time("decapsulate", ISOKEX_DECAPSULATE, 0, [&](isokex_request& request) {
    const isokex_response pair = new_pair(role);
    request.private_key = pair.private_key;
    request.ciphertext = maker
                             .Run({.operation = ISOKEX_ENCAPSULATE,
                                   .suite = suite.suite,
                                   .public_key = pair.public_key})
                             .ciphertext;
  });
}

}  // namespace
}  // namespace isokex

int main(int argc, char** argv) {
  int pairs = 0;
  if (argc < 5 || argc > 6 || !absl::SimpleAtoi(argv[4], &pairs) || pairs < 1) {
    isokex::Fail("give OLD_LIBRARY NEW_LIBRARY BACKEND PAIRS [PART_OF_A_NAME]");
  }
  const isokex::Comparison comparison = {
      {{{argv[1], argv[3]}, {argv[2], argv[3]}}},
      pairs,
      argc > 5 ? argv[5] : ""};
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  for (size_t i = 0; const auto* suite = comparison.builds[0].SuiteAt(i); ++i) {
    for (uint32_t each = 0; each < suite->key_sizes_count; ++each)
      comparison.TimeOperations(*suite, suite->key_sizes[each].role);
  }
}
