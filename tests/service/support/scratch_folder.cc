#include "tests/service/support/scratch_folder.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace isokex::test {
namespace {

namespace fs = std::filesystem;
constexpr std::string_view kStaged = ".staged";

}  // namespace

ScratchFolder::ScratchFolder() {
  if (mkdtemp(path_.data()) == nullptr)
    throw std::runtime_error("mkdtemp failed");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchFolder::PathOf(std::string_view name) const {
  return fs::path(path_) / name;
}

std::string ScratchFolder::Write(std::string_view name,
                                 std::string_view content) const {
  std::ofstream(PathOf(kStaged)) << content;
  return MoveIntoPlace(name);
}

std::string ScratchFolder::Link(std::string_view name,
                                std::string_view target) const {
  fs::create_symlink(target, PathOf(kStaged));
  return MoveIntoPlace(name);
}

std::string ScratchFolder::MoveIntoPlace(std::string_view name) const {
  const fs::path path = PathOf(name);
  fs::create_directories(path.parent_path());
  fs::rename(PathOf(kStaged), path);
  return path;
}

}  // namespace isokex::test
