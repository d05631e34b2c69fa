#include "benchmarks/ratios.h"

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "benchmarks/timings.h"

namespace isokex {
namespace {

// '#' in a name stands for the prime's bits.
void Row(const std::string& title, const std::string& top,
         const std::string& bottom, double less = 0) {
  std::string cells;
  bool any = false;
  for (const std::string_view prime : {"434", "503", "610", "751"}) {
    const std::optional<double> a =
        Micros(absl::StrReplaceAll(top, {{"#", prime}}));
    const std::optional<double> b =
        Micros(absl::StrReplaceAll(bottom, {{"#", prime}}));
    absl::StrAppend(&cells,
                    a && b ? absl::StrFormat(" %.2f |", *a / *b - less) : " |");
    any = any || (a && b);
  }
  if (any) std::printf("| %s |%s\n", title.c_str(), cells.c_str());
}

void Heading(std::string_view title) {
  std::printf("\n| %s | p434 | p503 | p610 | p751 |\n|---|---|---|---|---|\n",
              std::string(title).c_str());
}

void Speedups(const std::string& title, const std::string& ours,
              const std::string& theirs) {
  Heading(title);
  for (const std::string_view suite :
       {"SIDH_P#", "SIKE_P#", "SIDH_P#_COMPRESSED", "SIKE_P#_COMPRESSED"}) {
    for (const std::string_view operation :
         {"keygen_A", "keygen_B", "secret_A", "secret_B", "validate_A",
          "validate_B", "compress_A", "compress_B", "decompress_A",
          "decompress_B", "keygen", "encapsulate", "decapsulate"}) {
      const std::string name = absl::StrCat(suite, "/", operation, "/");
      Row(absl::StrCat(absl::StrReplaceAll(suite, {{"_P#", ""}}), " ",
                       operation),
          name + theirs, name + ours);
    }
  }
}

double WholeExchange(std::string_view suite) {
  double total = 0;
  for (const std::string_view operation :
       {"keygen_A", "keygen_B", "secret_A", "secret_B"}) {
    total += Micros(absl::StrCat(suite, "_P751_2016/", operation, "/adx"))
                 .value_or(0);
  }
  return total;
}

}  // namespace

void PrintRatios() {
  Speedups("speed of adx over Microsoft", "adx", "microsoft");
  Speedups("speed of avx512ifma over adx", "avx512ifma", "adx");
  Speedups("speed of avx512f over adx", "avx512f", "adx");
  Speedups("speed of avx2 over adx", "avx2", "adx");
  Speedups("speed of avx512ifma over AVXSIKE-HT", "avx512ifma", "avxsike_ht");
  Speedups("speed of a single avx512ifma call over adx", "single", "adx");
  Speedups("speed of a single avx512ifma call over AVXSIKE-LL", "single",
           "avxsike_ll");

  Heading("what validation adds to a shared secret");
  for (const std::string path : {"adx", "single", "avx512ifma"}) {
    for (const std::string role : {"_A", "_B"}) {
      const std::string name = absl::StrCat("secret", role, "/", path);
      Row(name, "SIDH_P#/validated_" + name, "SIDH_P#/" + name, /*less=*/1);
    }
  }

  Heading("cost on adx");
  for (const std::string role : {"_A", "_B"}) {
    const auto plain = [&](const std::string& operation) {
      return "SIDH_P#/" + operation + role + "/adx";
    };
    const auto compressed = [&](const std::string& operation) {
      return "SIDH_P#_COMPRESSED/" + operation + role + "/adx";
    };
    Row("validate" + role + " over secret" + role, plain("validate"),
        plain("secret"));
    Row("compress" + role + " over keygen" + role, plain("compress"),
        plain("keygen"));
    Row("compressed keygen" + role + " over plain", compressed("keygen"),
        plain("keygen"));
    Row("compressed secret" + role + " over plain", compressed("secret"),
        plain("secret"));
    Row("compressed keygen" + role + ", on_the_fly over tables",
        compressed("keygen") + "_on_the_fly", compressed("keygen"));
  }
  if (const double sidh = WholeExchange("SIDH"),
      hybrid = WholeExchange("BIGMONT");
      sidh > 0 && hybrid > 0) {
    std::printf("| BigMont exchange over its SIDH half | | | | %.2f |\n",
                hybrid / sidh);
  }
}

}  // namespace isokex
