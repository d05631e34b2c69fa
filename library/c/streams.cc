// The C interface's keys from a caller's stream. The stream is read between
// slices, on the caller's own stack and without our locks, since the runtimes
// of Go and Python cannot run on another stack.

#include <algorithm>
#include <new>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "library/c/engine.h"
#include "library/c/isokex.h"
#include "library/c/library_call.h"

namespace isokex {
namespace {

class CallersStream final : public RandomSource {
 public:
  explicit CallersStream(isokex_job& job) : job_(job) {}

  absl::Status Fill(MutableByteView out) override {
    job_.wanted = out;
    if (!job_.cancelled) job_.stack.Suspend();
    if (std::exchange(job_.wanted, {}).empty()) return absl::OkStatus();
    if (job_.cancelled) return job_.Pause();
    return Refusal(Reason::kBadField,
                   absl::StrCat("random was asked for ", out.size(),
                                " more bytes, and did not give that many"));
  }

 private:
  isokex_job& job_;
};

}  // namespace
}  // namespace isokex

int32_t isokex_generate_slice(isokex_engine* engine,
                              const isokex_request* request,
                              const uint8_t* random, size_t* size,
                              isokex_response* response, isokex_job** job) try {
  if (*job == nullptr) {
    *response = isokex::kOutOfMemory;
  } else if (random != nullptr && *size == (*job)->wanted.size()) {
    std::copy_n(random, *size, std::exchange((*job)->wanted, {}).begin());
  }
  const auto generate = [=](isokex_job& own) {
    if (request->operation != ISOKEX_GENERATE_KEY_PAIR) {
      return isokex::Publish(
          {.status =
               isokex::Refusal(isokex::Reason::kBadField,
                               "only ISOKEX_GENERATE_KEY_PAIR reads a stream")},
          *response);
    }
    isokex::CallersStream stream(own);
    engine->Answer(own, {request, 1}, nullptr, stream, response);
  };
  const bool is_unfinished = engine->RunSlice(generate, job);
  *size = is_unfinished ? (*job)->wanted.size() : 0;
  return is_unfinished;
} catch (const std::bad_alloc&) {
  isokex_cancel(job);
  return 0;
}

int32_t isokex_generate_from(isokex_engine* engine,
                             const isokex_request* request, isokex_reader read,
                             void* context, isokex_response* response) try {
  isokex_job* job = nullptr;
  const absl::Cleanup end_job = [&] { isokex_cancel(&job); };
  isokex::SecretBytes random;
  size_t size = 0;
  while (isokex_generate_slice(engine, request, random.data(), &size, response,
                               &job) != 0) {
    random.resize(size);
    if (size != 0)
      size = read != nullptr ? read(context, random.data(), size) : 0;
  }
  return response->code;
} catch (const std::bad_alloc&) {
  return response->code;
}
