// FmaBackend needs rounding to nearest, and raises the inexact flag all
// the time. A program that calls our library may have chosen another rounding,
// unmasked an exception, or be watching the flags. All of that is in MXCSR.

#ifndef ISOKEX_CORE_FIELD_FMA_ENVIRONMENT_H_
#define ISOKEX_CORE_FIELD_FMA_ENVIRONMENT_H_

#include <cstdint>

namespace isokex::fma {

// This is an Environment (core/field/environment.h). The compiler cannot move
// arithmetic across it, since the kernels are in a translation unit of their
// own.
class Environment {
 public:
  Environment() { Resume(); }
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment() { Suspend(); }

  void Suspend() const { Load(callers_); }
  void Resume() {
    __asm__ volatile("stmxcsr %0" : "=m"(callers_) : : "memory");
    Load(kNearestAndMasked);
  }

 private:
  static constexpr uint32_t kNearestAndMasked = 0x1f80;

  static void Load(uint32_t mxcsr) {
    __asm__ volatile("ldmxcsr %0" : : "m"(mxcsr) : "memory");
  }

  uint32_t callers_ = 0;
};

}  // namespace isokex::fma

#endif  // ISOKEX_CORE_FIELD_FMA_ENVIRONMENT_H_
