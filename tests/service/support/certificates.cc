#include "tests/service/support/certificates.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <cstdint>
#include <memory>
#include <stdexcept>

namespace isokex::test {
namespace {

using Bio = std::unique_ptr<BIO, decltype(&BIO_free)>;
using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;

void Require(bool ok) {
  if (!ok) throw std::runtime_error("OpenSSL could not make a certificate");
}

Bio Reading(const std::string& text) {
  return {BIO_new_mem_buf(text.c_str(), -1), BIO_free};
}

Key ReadKey(const std::string& pem) {
  return {
      PEM_read_bio_PrivateKey(Reading(pem).get(), nullptr, nullptr, nullptr),
      EVP_PKEY_free};
}

template <class Writer>
std::string Written(Writer write) {
  const Bio out(BIO_new(BIO_s_mem()), BIO_free);
  Require(write(out.get()) == 1);
  char* data = nullptr;
  const size_t size = BIO_get_mem_data(out.get(), &data);
  return {data, size};
}

void AddExtension(X509* certificate, int nid, const std::string& value) {
  X509_EXTENSION* extension =
      X509V3_EXT_conf_nid(nullptr, nullptr, nid, value.c_str());
  Require(extension != nullptr &&
          X509_add_ext(certificate, extension, -1) == 1);
  X509_EXTENSION_free(extension);
}

// Self-signed if there is no issuer.
Identity Make(const CertificateRequest& request, X509* issuer,
              EVP_PKEY* issuer_key) {
  static int64_t serial = 0;
  const Key key(EVP_EC_gen("P-256"), EVP_PKEY_free);
  const Certificate owner(X509_new(), X509_free);
  X509* const made = owner.get();
  X509_set_version(made, X509_VERSION_3);
  ASN1_INTEGER_set_int64(X509_get_serialNumber(made), ++serial);
  ASN1_TIME_set(X509_getm_notBefore(made), absl::ToTimeT(request.not_before));
  ASN1_TIME_set(X509_getm_notAfter(made), absl::ToTimeT(request.not_after));
  X509_set_pubkey(made, key.get());
  X509_NAME_add_entry_by_txt(
      X509_get_subject_name(made), "CN", MBSTRING_ASC,
      reinterpret_cast<const uint8_t*>(request.common_name.c_str()), -1, -1, 0);
  X509_set_issuer_name(
      made, X509_get_subject_name(issuer != nullptr ? issuer : made));
  if (issuer == nullptr || request.intermediate)
    AddExtension(made, NID_basic_constraints, "critical,CA:TRUE");
  if (!request.alternative_names.empty()) {
    AddExtension(made, NID_subject_alt_name, request.alternative_names);
  }
  Require(X509_sign(made, issuer != nullptr ? issuer_key : key.get(),
                    EVP_sha256()) > 0);
  return {Written([&](BIO* out) { return PEM_write_bio_X509(out, made); }),
          Written([&](BIO* out) {
            return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0,
                                            nullptr, nullptr);
          })};
}

}  // namespace

Identity MakeAuthority(const CertificateRequest& request) {
  return Make(request, nullptr, nullptr);
}

Identity Issue(const Identity& authority, const CertificateRequest& request) {
  const Certificate issuer(
      PEM_read_bio_X509(Reading(authority.certificate).get(), nullptr, nullptr,
                        nullptr),
      X509_free);
  const Key key = ReadKey(authority.key);
  Require(issuer != nullptr && key != nullptr);
  return Make(request, issuer.get(), key.get());
}

std::string Encrypted(const std::string& key) {
  char password[] = "password";
  return Written([&](BIO* out) {
    return PEM_write_bio_PrivateKey(out, ReadKey(key).get(), EVP_aes_128_cbc(),
                                    nullptr, 0, nullptr, password);
  });
}

}  // namespace isokex::test
