// Fits the core's estimates to this CPU, its back end and how full the lanes
// are, by comparing recent passes as measured and as estimated.

#ifndef ISOKEX_SERVICE_SCHEDULER_SPEED_GAUGE_H_
#define ISOKEX_SERVICE_SCHEDULER_SPEED_GAUGE_H_

#include <algorithm>
#include <cmath>

namespace isokex {

// It is not thread-safe. All times are in seconds.
class SpeedGauge {
 public:
  // Returns the measured time divided by the estimated time.
  double slowness() const { return measured_ / estimated_; }

  void Record(double measured, double estimated) {
    // A pause of the whole process must not make the workers seem slow.
    measured = std::min(measured, kMaxOverrun * slowness() * estimated);
    const double kept = std::exp(-measured / kMemory);
    measured_ = (measured_ * kept) + measured;
    estimated_ = (estimated_ * kept) + estimated;
  }

 private:
  // The speed is an average over about this much recent computing.
  static constexpr double kMemory = 0.5;
  // In that average, a pass counts as at most this many times its expected
  // duration.
  static constexpr double kMaxOverrun = 8;

  double measured_ = 0.05;
  double estimated_ = 0.05;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_SPEED_GAUGE_H_
