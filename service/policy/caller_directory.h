// A directory lists the callers that a server knows, and the names in a
// client's TLS certificate or token by which it knows each. They come from
// --policy or from --allowed_clients.

#ifndef ISOKEX_SERVICE_POLICY_CALLER_DIRECTORY_H_
#define ISOKEX_SERVICE_POLICY_CALLER_DIRECTORY_H_

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "operations/caller.h"

namespace isokex {

// A name with a colon is a URI, and stays as it is. Any other is a DNS name,
// and is put in lower case.
absl::StatusOr<std::string> ParseCertificateName(std::string_view name);

class CallerDirectory {
 public:
  // Reads --allowed_clients, whose entries stand between commas. Each is a
  // caller of that name who may do everything.
  static absl::StatusOr<CallerDirectory> ParseList(std::string_view list);

  // The certificate names come from ParseCertificateName.
  void Add(Caller caller, std::span<const std::string> certificate_names,
           std::span<const std::string> subjects = {});

  bool empty() const { return callers_.empty(); }
  std::span<const std::shared_ptr<const Caller>> callers() const {
    return callers_;
  }
  std::set<std::string> Names() const;

  // Returns the first caller that a certificate with these subject alternative
  // names fits, or null. A DNS name fits in any case, and a URI only exactly.
  std::shared_ptr<const Caller> Match(
      std::span<const std::string_view> dns_names,
      std::span<const std::string_view> uris) const;
  // Returns the caller that has exactly this subject of a token, or null.
  std::shared_ptr<const Caller> MatchSubject(std::string_view subject) const;

 private:
  std::vector<std::shared_ptr<const Caller>> callers_;
  // This maps each certificate name to the first caller that has it.
  std::map<std::string, size_t, std::less<>> places_;
  std::map<std::string, size_t, std::less<>> subject_places_;
};

// This holds the directory in which new calls are looked up. It is thread-safe.
class CurrentCallers {
 public:
  void Set(CallerDirectory directory);
  // Returns null on a server that answers everyone. An empty directory is the
  // opposite: it admits nobody.
  std::shared_ptr<const CallerDirectory> Get() const;

 private:
  mutable std::mutex mutex_;  // It guards the pointer.
  std::shared_ptr<const CallerDirectory> directory_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_POLICY_CALLER_DIRECTORY_H_
