#include "core/engine/catalog.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/engine/operations.h"
#include "core/engine/suites.h"

namespace isokex {
namespace {

// Both lists follow the order of kSuites.
struct Catalog {
  Catalog() {
    for (const SuiteSpec& row : kSuites) {
      SuiteInfo& info =
          infos.emplace_back(schemes.emplace_back(row.make())->Describe());
      info.suite = row.suite;
      info.name = row.name;
      for (const OperationSpec& operation : kOperations) {
        if (operation.implementation.offered_by(*schemes.back()))
          info.operations.push_back(operation.operation);
      }
    }
  }

  std::vector<std::unique_ptr<Scheme>> schemes;
  std::vector<SuiteInfo> infos;
};

const Catalog& TheCatalog() {
  static const auto* const catalog = new Catalog;
  return *catalog;
}

}  // namespace

std::span<const SuiteInfo> AllSuites() { return TheCatalog().infos; }

const SuiteInfo* FindSuite(Suite suite) {
  const auto found = std::ranges::find(AllSuites(), suite, &SuiteInfo::suite);
  return found == AllSuites().end() ? nullptr : &*found;
}

const Scheme* FindScheme(Suite suite) {
  const SuiteInfo* info = FindSuite(suite);
  if (info == nullptr) return nullptr;
  return TheCatalog().schemes[info - AllSuites().data()].get();
}

std::string_view OperationName(Operation operation) {
  const OperationSpec* row = FindOperation(operation);
  return row == nullptr ? "Unknown" : row->name;
}

}  // namespace isokex
