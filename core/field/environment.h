// A back end may need the processor in a state of its own, such as a rounding
// mode. It then has a type Environment. An object of that type sets the state
// for as long as it lives, and afterwards leaves the thread's as it was.

#ifndef ISOKEX_CORE_FIELD_ENVIRONMENT_H_
#define ISOKEX_CORE_FIELD_ENVIRONMENT_H_

namespace isokex {

// Whatever computes on B must hold one. Code of the library's caller may run
// only between Suspend and Resume.
template <class B>
struct [[maybe_unused]] EnvironmentOf {
  void Suspend() const {}
  void Resume() {}
};

template <class B>
  requires requires { typename B::Environment; }
struct [[maybe_unused]] EnvironmentOf<B> : B::Environment {};

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_ENVIRONMENT_H_
