// Runs work on a painted stack, to see what it leaves there.

#ifndef ISOKEX_TESTS_CORE_SUPPORT_PAINTED_STACK_H_
#define ISOKEX_TESTS_CORE_SUPPORT_PAINTED_STACK_H_

#include <pthread.h>

#include <algorithm>
#include <functional>

#include "core/suite.h"
#include "gtest/gtest.h"

namespace isokex {

inline constexpr uint8_t kPaint = 0xa5;

// The part of the stack that `work` touched.
inline Bytes StackAfter(std::function<void()> work) {
  Bytes stack(2 * kEngineStackBytes, kPaint);
  struct Thread {
    std::function<void()> work;
    const uint8_t* top;
  } state = {std::move(work), nullptr};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), stack.size());
  pthread_t thread;
  const auto run = [](void* argument) -> void* {
    static_cast<Thread*>(argument)->top =
        static_cast<uint8_t*>(__builtin_frame_address(0));
    static_cast<Thread*>(argument)->work();
    return nullptr;
  };
  EXPECT_EQ(pthread_create(&thread, &attributes, run, &state), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  stack.resize(state.top - stack.data());
  stack.erase(stack.begin(), std::ranges::find_if(stack, [](uint8_t byte) {
                return byte != kPaint;
              }));
  return stack;
}

inline bool HoldsAWordOf(const Bytes& stack, ByteView key) {
  for (size_t at = 0; at + 8 <= key.size(); at += 8) {
    if (!std::ranges::search(stack, key.subspan(at, 8)).empty()) return true;
  }
  return false;
}

}  // namespace isokex

#endif  // ISOKEX_TESTS_CORE_SUPPORT_PAINTED_STACK_H_
