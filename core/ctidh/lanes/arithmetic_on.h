// This file implements Arithmetic on a back end. One translation unit
// instantiates it for each prime and back end.

#ifndef ISOKEX_CORE_CTIDH_LANES_ARITHMETIC_ON_H_
#define ISOKEX_CORE_CTIDH_LANES_ARITHMETIC_ON_H_

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "core/ctidh/arithmetic.h"
#include "core/ctidh/lanes/action.h"
#include "core/ctidh/lanes/suspending_host.h"
#include "core/ctidh/lanes/velu.h"
#include "core/curve/ladder.h"
#include "core/field/environment.h"
#include "core/field/modular.h"

namespace isokex::ctidh {

template <FieldBackend B>
class ArithmeticOn final : public Arithmetic {
 public:
  size_t lanes() const override { return B::kLanes; }
  size_t stack_bytes() const override {
    return 64 * 1024 + 160 * sizeof(Fp<B>);
  }

  // A supersingular curve and its twist both have p + 1 points. On any other,
  // at most 4 sqrt(p) points of each vanish times p + 1, so one random point
  // tells, with no real chance of error.
  Lanes<std::optional<Reason>> Check(
      Host& callers_host, bool supersingularity,
      const Lanes<Number>& curves) const override {
    SuspendingHost<B> host(callers_host);
    const AffineCurve<Fp<B>> curve(Load(curves));
    const Mask<B> degenerate =
        IsZero(curve.a * (Square(curve.a) - Constant<B>({4})));
    Mask<B> ordinary;
    if (supersingularity && !degenerate.All()) {
      PerLane<B, Integer> random, order;
      DrawInto(host, random);
      order.fill(P::kValue);
      for (Integer& each : order) AddWords(each, each, {1});
      ordinary = ~IsZero(MontgomeryLadder(curve, ElementOf<B>(random), order,
                                          P::kBits, PausesOf(host))
                             .z);
    }
    Lanes<std::optional<Reason>> faults(curves.size());
    for (size_t lane = 0; lane < curves.size(); ++lane) {
      if (ordinary[lane]) faults[lane] = Reason::kNotSupersingular;
      if (degenerate[lane]) faults[lane] = Reason::kDegenerateCurve;
    }
    return faults;
  }

  Lanes<std::optional<Number>> Act(Host& callers_host,
                                   std::span<const Batch> batches,
                                   const Lanes<Exponents>& keys,
                                   const Lanes<Number>& curves) const override {
    SuspendingHost<B> host(callers_host);
    Action<B> action(host, batches, keys, Load(curves));
    const Lanes<Number> reached = Store(action.Run());
    Lanes<std::optional<Number>> results(keys.size());
    for (size_t lane = 0; lane < keys.size(); ++lane) {
      if (!action.GaveUp(lane)) results[lane] = reached[lane];
    }
    return results;
  }

  CurveNumbers Describe(const Number& written) const override {
    const EnvironmentOf<B> environment;
    const AffineCurve<Fp<B>> curve(Load(Lanes<Number>(1, written)));
    return {Widened(ToWords(curve.a)[0]),
            Widened(ToWords(JFraction(Projective(curve)).Affine())[0])};
  }

  SingleStep StepVartime(Workspace& workspace, size_t place, bool on_twist,
                         const Number& written) const override {
    const EnvironmentOf<B> environment;
    const AffineCurve<Fp<B>> start(Load(Lanes<Number>(1, written)));
    const Point<B> kernel = FindKernelVartime(start, place, on_twist);
    const std::array<Batch, 2> batches = {{{place, 0}, {1, 1}}};
    PerLane<B, uint64_t> degree;
    degree.fill(P::kDegrees[place]);
    Curve<B> curve = Projective(start);
    Velu<B>(workspace, 1)
        .Apply(PlanBatches(P::kDegrees, batches).front(), degree, kernel,
               Mask<B>::Full(), curve, {});
    return {Widened(ToWords(kernel.Affine())[0]), Store(curve.A())[0]};
  }

  // The point is no kernel, which the formulas do not mind.
  Lanes<Number> Exercise(Workspace& workspace) const override {
    const EnvironmentOf<B> environment;
    const std::array<Batch, 2> batches = {
        {{P::kDegrees.size() / 4, 0}, {2, 1}}};
    const BatchPlan batch = PlanBatches(P::kDegrees, batches).front();
    PerLane<B, uint64_t> degree;
    degree.fill(batch.degrees.front());
    Curve<B> curve = Projective(AffineCurve<Fp<B>>(Constant<B>({6})));
    Point<B> point = Point<B>::FromAffine(Constant<B>({3}));
    Velu<B>(workspace, 1)
        .Apply(batch, degree, Double(curve, point), Mask<B>::Full(), curve,
               {&point, 1});
    return Store(curve.A() * point.Affine());
  }

 private:
  using P = typename B::Prime;
  using Integer = IntegerOf<B>;

  static Number Widened(const Integer& a) { return Resize<Number().size()>(a); }

  // Returns (p + 1) / ell times the first point, by x = 2, 3 and so on, for
  // which that is not the identity.
  static Point<B> FindKernelVartime(const AffineCurve<Fp<B>>& curve,
                                    size_t place, bool on_twist) {
    Integer product = {4};
    for (size_t i = 0; i < P::kDegrees.size(); ++i) {
      if (i != place) product = MulWords(product, P::kDegrees[i]);
    }
    PerLane<B, Integer> cofactor, candidate;
    cofactor.fill(product);
    for (uint64_t n = 2;; ++n) {
      candidate.fill({n});
      const Fp<B> x = FromWords<B>(candidate);
      if (IsSquare(CurveEquation(curve.a, x)).Any() == on_twist) continue;
      const Point<B> kernel =
          MontgomeryLadder(curve, x, cofactor, BitLengthVartime(product));
      if (!IsZero(kernel.z).Any()) return kernel;
    }
  }

  // Idle lanes repeat the first.
  static Fp<B> Load(const Lanes<Number>& curves) {
    PerLane<B, Integer> words;
    for (size_t lane = 0; lane < words.size(); ++lane) {
      words[lane] = ReducedProduct<P::kValue>(
          Resize<P::kWords>(curves[lane < curves.size() ? lane : 0]),
          Integer{1});
    }
    return FromWords<B>(words);
  }

  static Lanes<Number> Store(const Fp<B>& a) {
    const PerLane<B, Integer> words =
        ToWords(a * Constant<B>(kPowerOfTwoMod<P::kValue, 64 * P::kWords>));
    Lanes<Number> curves(words.size());
    for (size_t lane = 0; lane < words.size(); ++lane)
      curves[lane] = Widened(words[lane]);
    return curves;
  }
};

template <class B>
const Arithmetic& ArithmeticOf() {
  static const auto* const arithmetic = new ArithmeticOn<B>;
  return *arithmetic;
}

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_LANES_ARITHMETIC_ON_H_
