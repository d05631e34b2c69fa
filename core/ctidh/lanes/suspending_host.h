// A Host runs the pacer and the random source, which are its caller's code. So
// they must find the processor as the caller left it.

#ifndef ISOKEX_CORE_CTIDH_LANES_SUSPENDING_HOST_H_
#define ISOKEX_CORE_CTIDH_LANES_SUSPENDING_HOST_H_

#include "core/base/bytes.h"
#include "core/ctidh/arithmetic.h"
#include "core/field/environment.h"

namespace isokex::ctidh {

// Holds the environment of a back end B, except while another host runs.
template <class B>
class SuspendingHost final : public Host {
 public:
  explicit SuspendingHost(Host& other)
      : Host(other.workspace()), other_(other) {
    if (other_.has_failed()) Fail();
  }

  bool GoOn() override {
    environment_.Suspend();
    const bool go_on = other_.GoOn();
    Resume();
    return go_on;
  }
  void DrawRandom(MutableByteView out) override {
    environment_.Suspend();
    other_.DrawRandom(out);
    Resume();
  }

 private:
  void Resume() {
    environment_.Resume();
    if (other_.has_failed()) Fail();
  }

  Host& other_;
  EnvironmentOf<B> environment_;
};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_LANES_SUSPENDING_HOST_H_
