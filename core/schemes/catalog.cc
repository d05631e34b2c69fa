#include "core/schemes/catalog.h"

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/schemes/bigmont.h"
#include "core/schemes/parameter_set.h"
#include "core/schemes/scheme.h"
#include "core/schemes/sidh.h"
#include "core/schemes/sike.h"
#include "core/schemes/x_wing.h"
#include "core/suite.h"

namespace isokex {
namespace {

struct Catalog {
  Catalog() {
    Add(Suite::kSidhP434, "SIDH_P434", sidh, &kP434);
    Add(Suite::kSidhP503, "SIDH_P503", sidh, &kP503);
    Add(Suite::kSidhP610, "SIDH_P610", sidh, &kP610);
    Add(Suite::kSidhP751, "SIDH_P751", sidh, &kP751);
    Add(Suite::kSidhP434Compressed, "SIDH_P434_COMPRESSED", sidh,
        &kP434Compressed);
    Add(Suite::kSidhP503Compressed, "SIDH_P503_COMPRESSED", sidh,
        &kP503Compressed);
    Add(Suite::kSidhP610Compressed, "SIDH_P610_COMPRESSED", sidh,
        &kP610Compressed);
    Add(Suite::kSidhP751Compressed, "SIDH_P751_COMPRESSED", sidh,
        &kP751Compressed);
    Add(Suite::kSidhP751Of2016, "SIDH_P751_2016", sidh, &kP751Of2016);
    Add(Suite::kBigMontP751Of2016, "BIGMONT_P751_2016", big_mont, &kP751Of2016);
    Add(Suite::kSikeP434, "SIKE_P434", sike, &kP434);
    Add(Suite::kSikeP503, "SIKE_P503", sike, &kP503);
    Add(Suite::kSikeP610, "SIKE_P610", sike, &kP610);
    Add(Suite::kSikeP751, "SIKE_P751", sike, &kP751);
    Add(Suite::kSikeP434Compressed, "SIKE_P434_COMPRESSED", sike,
        &kP434Compressed);
    Add(Suite::kSikeP503Compressed, "SIKE_P503_COMPRESSED", sike,
        &kP503Compressed);
    Add(Suite::kSikeP610Compressed, "SIKE_P610_COMPRESSED", sike,
        &kP610Compressed);
    Add(Suite::kSikeP751Compressed, "SIKE_P751_COMPRESSED", sike,
        &kP751Compressed);
    Add(Suite::kXWing, "X_WING", x_wing, nullptr);
  }

  void Add(Suite suite, std::string_view name, const Scheme& scheme,
           const ParameterSet* set) {
    SuiteInfo& info = infos.emplace_back(scheme.Describe(set));
    info.suite = suite;
    info.name = name;
    specs.push_back({info, &scheme, set});
  }

  Sidh sidh;
  BigMont big_mont;
  Sike sike;
  XWing x_wing;
  std::vector<SuiteInfo> infos;
  std::vector<SuiteSpec> specs;
};

const Catalog& TheCatalog() {
  static const auto* const catalog = new Catalog;
  return *catalog;
}

}  // namespace

const SuiteSpec* FindSpec(Suite suite) {
  for (const SuiteSpec& spec : TheCatalog().specs) {
    if (spec.info.suite == suite) return &spec;
  }
  return nullptr;
}

std::span<const SuiteInfo> AllSuites() { return TheCatalog().infos; }

const SuiteInfo* FindSuite(Suite suite) {
  const SuiteSpec* spec = FindSpec(suite);
  return spec == nullptr ? nullptr : &spec->info;
}

}  // namespace isokex
