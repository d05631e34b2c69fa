// This file connects CTIDH's arithmetic to a random source and a pacer.

#ifndef ISOKEX_CORE_CTIDH_CONTEXT_H_
#define ISOKEX_CORE_CTIDH_CONTEXT_H_

#include "absl/status/status.h"
#include "core/base/random.h"
#include "core/ctidh/arithmetic.h"
#include "core/scheme/pass.h"

namespace isokex::ctidh {

class Context final : public Host {
 public:
  Context(Workspace& workspace, RandomSource& random, Pacer* pacer = nullptr)
      : Host(workspace), random_(random), pacer_(pacer) {}

  bool GoOn() override {
    if (status_.ok() && pacer_ != nullptr) Record(pacer_->Pause());
    return status_.ok();
  }
  void DrawRandom(MutableByteView out) override { Record(random_.Fill(out)); }

  // Returns the first failure of the random source or the pacer.
  const absl::Status& status() const { return status_; }

 private:
  void Record(const absl::Status& status) {
    status_.Update(status);
    if (!status_.ok()) Fail();
  }

  RandomSource& random_;
  Pacer* pacer_;
  absl::Status status_;
};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_CONTEXT_H_
