// Time and memory of one key's logarithms, for each method and window width.

#include <array>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "benchmarks/timings.h"
#include "core/base/workspace.h"
#include "core/sidh/compression/cyclotomic.h"
#include "core/sidh/compression/logarithms.h"
#include "core/sidh/primes/p434.h"
#include "core/sidh/primes/p751.h"
#include "core/suite.h"

namespace isokex::sidh {
namespace {

template <class B, int kEll, class Method>
void Add(std::string_view method_name, int width,
         const std::shared_ptr<Method>& method) {
  constexpr size_t kUnits = 12;
  const std::string name =
      absl::StrCat("p", B::Prime::kBits, "/ell_", kEll, "/", method_name,
                   "/width_", width, "/", method->table_bytes() / 1024, "_KiB");
  AddTiming(name, kUnits, kUnits, [=]() -> Work {
    std::vector<std::array<Unitary<B>, 4>> keys;
    for (uint64_t k = 2; keys.size() < kUnits; k += 4) {
      const auto at = [&](uint64_t i) { return Constant2<B>({{k + i}, {1}}); };
      const auto values =
          FinalExponentiation<kEll>(std::array{at(0), at(1), at(2), at(3)});
      if ((GeneratesGroup<kEll>(values[0]) | GeneratesGroup<kEll>(values[1]))
              .All())
        keys.push_back(values);
    }
    return [=, workspace = std::make_shared<Workspace>()](size_t unit) {
      std::array<Unitary<B>, 4> values = keys[unit];
      std::array<Logs<B, kEll>, 4> logs;
      method->TakeVartime(values, logs, *workspace);
      workspace->Release();
    };
  });
}

template <class B, int kEll>
void AddWidths() {
  Workspace workspace;
  for (int width = 2; width <= (kEll == 2 ? 8 : 6); ++width) {
    Add<B, kEll>("tables", width,
                 std::make_shared<StoredLogarithms<B, kEll>>(workspace, width));
    Add<B, kEll>("on_the_fly", width,
                 std::make_shared<OnTheFlyLogarithms<B, kEll>>(width));
  }
}

template <template <class> class Backend>
void AddPrimes() {
  AddWidths<Backend<P434>, 2>();
  AddWidths<Backend<P434>, 3>();
  AddWidths<Backend<P751>, 2>();
  AddWidths<Backend<P751>, 3>();
}

}  // namespace
}  // namespace isokex::sidh

int main(int argc, char** argv) {
  if (!isokex::Engine::Create({isokex::Backend::kAdx}).ok()) {
    std::fputs("this benchmark needs the adx back end\n", stderr);
    return 1;
  }
  isokex::sidh::AddPrimes<isokex::Adx>();
  isokex::RunTimings(argc, argv);
}
