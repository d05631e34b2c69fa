// Certificates made on the spot.

#ifndef ISOKEX_TESTS_SERVICE_SUPPORT_CERTIFICATES_H_
#define ISOKEX_TESTS_SERVICE_SUPPORT_CERTIFICATES_H_

#include <string>

#include "absl/time/clock.h"
#include "absl/time/time.h"

namespace isokex::test {

struct Identity {
  std::string certificate;  // Both in PEM.
  std::string key;
};

struct CertificateRequest {
  std::string common_name;
  // As OpenSSL writes them, such as "DNS:a.test,URI:spiffe://test/a".
  std::string alternative_names;
  absl::Time not_before = absl::Now() - absl::Hours(1);
  absl::Time not_after = absl::Now() + absl::Hours(24);
  bool intermediate = false;  // It may issue others.
};

Identity MakeAuthority(const CertificateRequest& request);
Identity Issue(const Identity& authority, const CertificateRequest& request);
// Under a password.
std::string Encrypted(const std::string& key);

}  // namespace isokex::test

#endif  // ISOKEX_TESTS_SERVICE_SUPPORT_CERTIFICATES_H_
