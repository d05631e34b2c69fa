#include "base/net/tls_files.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509.h>

#include <algorithm>
#include <cstddef>
#include <ctime>
#include <memory>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"

namespace isokex {
namespace {

template <auto kFree>
struct Deleter {
  void operator()(auto* object) const { kFree(object); }
};
template <class T, auto kFree>
using Owned = std::unique_ptr<T, Deleter<kFree>>;
using Certificate = Owned<X509, X509_free>;

std::string_view OpenSslReason() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  return reason != nullptr ? reason : "no reason given";
}

Owned<BIO, BIO_free> Open(std::string_view pem) {
  return Owned<BIO, BIO_free>(BIO_new_mem_buf(pem.empty() ? "" : pem.data(),
                                              static_cast<int>(pem.size())));
}

// Without this callback, OpenSSL asks for a password at the terminal.
int NoPassword(char* /*buffer*/, int /*size*/, int /*writing*/,
               void* /*data*/) {
  return -1;
}

absl::Time ToTime(const ASN1_TIME* time) {
  std::tm parts = {};
  if (ASN1_TIME_to_tm(time, &parts) != 1) return absl::InfinitePast();
  return absl::FromTM(parts, absl::UTCTimeZone());
}

absl::Time ExpiryOf(const Certificate& certificate) {
  return ToTime(X509_get0_notAfter(certificate.get()));
}

absl::Time EarliestExpiry(const std::vector<Certificate>& certificates) {
  return ExpiryOf(*std::ranges::min_element(certificates, {}, ExpiryOf));
}

absl::Status CheckDates(std::string_view flag, const Certificate& certificate,
                        absl::Time now) {
  const absl::Time start = ToTime(X509_get0_notBefore(certificate.get()));
  const absl::Time end = ExpiryOf(certificate);
  if (now >= start && now <= end) return absl::OkStatus();
  return BadInput(
      flag, now < start ? " is not valid until " : " expired at ",
      absl::FormatTime(now < start ? start : end, absl::UTCTimeZone()));
}

absl::StatusOr<std::vector<Certificate>> ReadCertificates(
    std::string_view flag, std::string_view pem) {
  const auto input = Open(pem);
  std::vector<Certificate> certificates;
  while (X509* next =
             PEM_read_bio_X509_AUX(input.get(), nullptr, NoPassword, nullptr)) {
    certificates.emplace_back(next);
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    return BadInput(flag, ": certificate ", certificates.size() + 1,
                    " is damaged: ", OpenSslReason());
  }
  if (certificates.empty()) return BadInput(flag, " holds no PEM certificate");
  return certificates;
}

std::string_view WhyNoKey(std::string_view pem) {
  if (absl::StrContains(pem, "ENCRYPTED")) {
    return ": it is encrypted, which 'openssl pkey' undoes";
  }
  return absl::StrContains(pem, "PRIVATE KEY") ? ": it is damaged" : "";
}

// Loads the chain and the key as a handshake would, which also refuses keys
// that are too weak.
absl::Status CheckIdentity(const std::vector<Certificate>& chain,
                           std::string_view key_pem,
                           std::string_view chain_flag,
                           std::string_view key_flag) {
  const Owned<EVP_PKEY, EVP_PKEY_free> key(PEM_read_bio_PrivateKey(
      Open(key_pem).get(), nullptr, NoPassword, nullptr));
  if (key == nullptr) {
    return BadInput(key_flag, " holds no unencrypted PEM key",
                    WhyNoKey(key_pem));
  }
  if (X509_check_private_key(chain.front().get(), key.get()) != 1) {
    return BadInput(key_flag, " is not the key of ", chain_flag,
                    "'s first certificate");
  }
  const Owned<SSL_CTX, SSL_CTX_free> context(SSL_CTX_new(TLS_server_method()));
  bool usable =
      context != nullptr &&
      SSL_CTX_use_certificate(context.get(), chain.front().get()) == 1 &&
      SSL_CTX_use_PrivateKey(context.get(), key.get()) == 1;
  for (size_t i = 1; usable && i < chain.size(); ++i) {
    usable = SSL_CTX_add1_chain_cert(context.get(), chain[i].get()) == 1;
  }
  if (!usable)
    return BadInput(chain_flag, " cannot serve TLS: ", OpenSslReason());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<TlsExpiry> CheckTlsFiles(const TlsFiles& files, absl::Time now) {
  const absl::Cleanup forget_errors = [] { ERR_clear_error(); };
  ABSL_ASSIGN_OR_RETURN(
      const std::vector<Certificate> chain,
      ReadCertificates("--tls_cert", files.certificate_chain));
  ABSL_RETURN_IF_ERROR(
      CheckIdentity(chain, files.private_key, "--tls_cert", "--tls_key"));
  ABSL_RETURN_IF_ERROR(CheckDates("--tls_cert", chain.front(), now));
  TlsExpiry expiry = {EarliestExpiry(chain)};
  if (!files.client_ca) return expiry;

  ABSL_ASSIGN_OR_RETURN(const std::vector<Certificate> authorities,
                        ReadCertificates("--tls_client_ca", *files.client_ca));
  // A bundle may keep an old authority beside its successor.
  if (std::ranges::none_of(authorities, [&](const Certificate& authority) {
        return CheckDates("", authority, now).ok();
      })) {
    return CheckDates("--tls_client_ca", authorities.front(), now);
  }
  expiry.client_ca = EarliestExpiry(authorities);
  return expiry;
}

absl::Status CheckClientIdentity(std::string_view certificate_chain,
                                 std::string_view private_key) {
  const absl::Cleanup forget_errors = [] { ERR_clear_error(); };
  ABSL_ASSIGN_OR_RETURN(const std::vector<Certificate> chain,
                        ReadCertificates("--tls-cert", certificate_chain));
  return CheckIdentity(chain, private_key, "--tls-cert", "--tls-key");
}

absl::Status CheckServerAuthorities(std::string_view authorities) {
  const absl::Cleanup forget_errors = [] { ERR_clear_error(); };
  return ReadCertificates("--tls-ca", authorities).status();
}

}  // namespace isokex
