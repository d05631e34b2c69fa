// A Scrape gathers, for one visit by Prometheus, the values that no event
// updates, such as the length of a queue. Their owners add them when the page
// is asked for.

#ifndef ISOKEX_SERVICE_TELEMETRY_SCRAPE_H_
#define ISOKEX_SERVICE_TELEMETRY_SCRAPE_H_

#include <prometheus/client_metric.h>
#include <prometheus/metric_family.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace isokex {

class Scrape {
 public:
  using Labels = std::vector<prometheus::ClientMetric::Label>;

  template <class Number>
  void Gauge(std::string_view name, std::string_view help, Number value,
             Labels labels = {}) {
    Add(name, help, prometheus::MetricType::Gauge, std::move(labels))
        .gauge.value = static_cast<double>(value);
  }
  template <class Number>
  void Counter(std::string_view name, std::string_view help, Number value) {
    Add(name, help, prometheus::MetricType::Counter, {}).counter.value =
        static_cast<double>(value);
  }

  std::vector<prometheus::MetricFamily> Take() && {
    return std::move(families_);
  }

 private:
  prometheus::ClientMetric& Add(std::string_view name, std::string_view help,
                                prometheus::MetricType type, Labels labels) {
    auto family = families_.begin();
    while (family != families_.end() && family->name != name) ++family;
    if (family == families_.end()) {
      family = families_.insert(family,
                                {std::string(name), std::string(help), type});
    }
    prometheus::ClientMetric& metric = family->metric.emplace_back();
    metric.label = std::move(labels);
    return metric;
  }

  std::vector<prometheus::MetricFamily> families_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TELEMETRY_SCRAPE_H_
