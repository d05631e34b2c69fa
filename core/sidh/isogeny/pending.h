// This file keeps the points that a walk pushes through each isogeny: those
// that it carries to the end, and above them the multiples of the kernel that
// it will return to.

#ifndef ISOKEX_CORE_SIDH_ISOGENY_PENDING_H_
#define ISOKEX_CORE_SIDH_ISOGENY_PENDING_H_

#include <array>
#include <cstddef>
#include <new>
#include <span>
#include <utility>

#include "core/base/workspace.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/isogeny/strategy.h"

namespace isokex::sidh {

// Returns the time of a formula with these products and squares, in hundredths
// of M. A square takes 0.75 to 0.78 of a product on every back end.
constexpr int CostOf(const int (&operations)[2]) {
  return 100 * operations[0] + 77 * operations[1];
}

// Maps the points one after another, on the walk's own back end.
template <class B>
class PendingPoints {
 public:
  explicit PendingPoints(Workspace& workspace) {
    const std::span<Point<B>> places =
        workspace.Take<Point<B>>(kMaxPending + 1);
    for (size_t i = 0; i < points_.size(); ++i) points_[i] = &places[i];
  }

  // Returns what one more point adds to each step, when `count` are pending.
  static int MarginalCost(int map_cost, size_t /*count*/) { return map_cost; }

  void Push(const Point<B>& p) { *points_[count_++] = p; }
  Point<B> Pop() { return *points_[--count_]; }

  template <template <class> class Isogeny>
  void Map(const Point<B>& /*kernel*/, const Isogeny<B>& isogeny) {
    // Each image is made in the first free place, since assigning would copy.
    for (size_t i = 0; i < count_; ++i) {
      new (points_[count_]) Point<B>(isogeny(*points_[i]));
      std::swap(points_[i], points_[count_]);
    }
  }

 private:
  std::array<Point<B>*, kMaxPending + 1> points_;
  size_t count_ = 0;
};

// This serves a single operation. Its first points share the lanes of B::Wide.
// Any more stay on B, since they would leave a second vector mostly empty.
//
// Moving a point between the two changes only the layout of its bits: their
// Montgomery radices differ, but that scales X and Z alike.
template <class B>
class PendingInLanes {
 public:
  using Wide = typename B::Wide;

  explicit PendingInLanes(Workspace& workspace)
      : vector_(workspace.Take<Point<Wide>>(1)[0]), rest_(workspace) {
    vector_ = {Fp2<Wide>::Zero(), Fp2<Wide>::Zero()};
  }

  // A vector of points costs about as much as four points by themselves.
  static int MarginalCost(int map_cost, size_t count) {
    if (count >= Wide::kLanes) return map_cost;
    return count == 0 ? 4 * map_cost : 0;
  }

  void Push(const Point<B>& p) {
    const int lane = count_++;
    if (lane >= Wide::kLanes) return rest_.Push(p);
    vector_.x.Insert(lane, Move<Wide>(p.x, 0));
    vector_.z.Insert(lane, Move<Wide>(p.z, 0));
  }

  Point<B> Pop() {
    const int lane = --count_;
    if (lane >= Wide::kLanes) return rest_.Pop();
    return {Fp2<B>::Broadcast(Move<B>(vector_.x, lane)),
            Fp2<B>::Broadcast(Move<B>(vector_.z, lane))};
  }

  template <template <class> class Isogeny>
  void Map(const Point<B>& kernel, const Isogeny<B>& isogeny) {
    if (count_ == 0) return;
    const Isogeny<Wide> in_lanes(
        Point<Wide>{Fp2<Wide>::Broadcast(Move<Wide>(kernel.x, 0)),
                    Fp2<Wide>::Broadcast(Move<Wide>(kernel.z, 0))});
    vector_ = in_lanes(vector_);
    rest_.Map(kernel, isogeny);
  }

 private:
  template <class To, class From>
  static typename Fp2<To>::Stored Move(const Fp2<From>& a, int lane) {
    const auto move = [lane](const Fp<From>& part) {
      return To::FromInteger(From::ToInteger(part.Extract(lane)));
    };
    return {move(a.re), move(a.im)};
  }

  Point<Wide>& vector_;
  PendingPoints<B> rest_;
  int count_ = 0;
};

// This serves two walks side by side. Their first points share the lanes of
// B::Wide, in pairs, and any more stay on B.
template <class B>
class PendingInPairs {
 public:
  using Wide = typename B::Wide;

  explicit PendingInPairs(Workspace& workspace)
      : vectors_(workspace.Take<Point<Wide>>(kVectors)),
        images_(workspace.Take<Point<Wide>>(kVectors)),
        rest_(workspace) {
    const Point<Wide> zero = {Fp2<Wide>::Zero(), Fp2<Wide>::Zero()};
    for (int i = 0; i < kVectors; ++i) vectors_[i] = images_[i] = zero;
  }

  // A pair by itself wastes lanes on its lone products.
  static int MarginalCost(int map_cost, size_t count) {
    if (count >= kInLanes) return 5 * map_cost / 4;
    return count % kPairs == 0 ? 3 * map_cost : 0;
  }

  void Push(const Point<B>& p) {
    const int place = count_++;
    if (place >= kInLanes) return rest_.Push(p);
    Point<Wide>& vector = vectors_[place / kPairs];
    const auto put = [&](Fp2<Wide>& out, const Fp2<B>& a) {
      for (int walk = 0; walk < B::kLanes; ++walk) {
        const auto [re, im] = a.Extract(walk);
        out.Insert(B::kLanes * (place % kPairs) + walk, {re, im});
      }
    };
    put(vector.x, p.x);
    put(vector.z, p.z);
  }

  Point<B> Pop() {
    const int place = --count_;
    if (place >= kInLanes) return rest_.Pop();
    const auto take = [&](const Fp2<Wide>& a) {
      Fp2<B> out;
      B::TakePair(out.re.limbs, a.re.limbs, place % kPairs);
      B::TakePair(out.im.limbs, a.im.limbs, place % kPairs);
      return out;
    };
    return {take(vectors_[place / kPairs].x), take(vectors_[place / kPairs].z)};
  }

  template <template <class> class Isogeny>
  void Map(const Point<B>& kernel, const Isogeny<B>& isogeny) {
    const Isogeny<Wide> in_lanes(isogeny, []<int k>(const Fp2<B, k>& a) {
      Fp2<Wide, k> out;
      B::Spread(out.re.limbs, a.re.limbs);
      B::Spread(out.im.limbs, a.im.limbs);
      return out;
    });
    for (int i = 0; i < kVectors && i * kPairs < count_; ++i)
      new (&images_[i]) Point<Wide>(in_lanes(vectors_[i]));
    std::swap(vectors_, images_);
    rest_.Map(kernel, isogeny);
  }

 private:
  static constexpr int kPairs = Wide::kLanes / 2;
  static constexpr int kVectors = 3;
  static constexpr int kInLanes = kVectors * kPairs;

  std::span<Point<Wide>> vectors_, images_;
  PendingPoints<B> rest_;
  int count_ = 0;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_ISOGENY_PENDING_H_
