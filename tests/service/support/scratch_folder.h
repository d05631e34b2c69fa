#ifndef ISOKEX_TESTS_SERVICE_SUPPORT_SCRATCH_FOLDER_H_
#define ISOKEX_TESTS_SERVICE_SUPPORT_SCRATCH_FOLDER_H_

#include <string>
#include <string_view>

namespace isokex::test {

// A new folder that is removed with this object. Its path is short enough for
// unix sockets, which Bazel's TEST_TMPDIR is not.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }
  std::string PathOf(std::string_view name) const;

  // Each replaces `name` in one step, and returns its path.
  std::string Write(std::string_view name, std::string_view content) const;
  std::string Link(std::string_view name, std::string_view target) const;

 private:
  std::string MoveIntoPlace(std::string_view name) const;

  std::string path_ = "/tmp/isokex-XXXXXX";
};

}  // namespace isokex::test

#endif  // ISOKEX_TESTS_SERVICE_SUPPORT_SCRATCH_FOLDER_H_
