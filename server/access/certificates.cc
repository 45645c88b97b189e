#include "server/access/certificates.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <ctime>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/access/owned.h"

namespace furrow {
namespace {

Owned<BIO> Reader(const std::string& text) {
  return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free_all};
}

// OpenSSL would otherwise ask at the terminal.
int NoPassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

absl::StatusOr<std::vector<Owned<X509>>> ReadCertificates(const std::string& pem,
                                                          std::string_view what) {
  const Owned<BIO> reader = Reader(pem);
  std::vector<Owned<X509>> certificates;
  while (X509* next = PEM_read_bio_X509(reader.get(), nullptr, NoPassword, nullptr)) {
    certificates.emplace_back(next, X509_free);
  }
  const bool whole = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  if (whole && !certificates.empty()) return certificates;
  return absl::InvalidArgumentError(Format("%s is not a whole certificate file in PEM", what));
}

absl::Status CheckPair(X509& certificate, const std::string& key_pem) {
  const Owned<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(Reader(key_pem).get(), nullptr, NoPassword, nullptr), EVP_PKEY_free);
  if (!key) return absl::InvalidArgumentError("the key is not a whole, unencrypted key in PEM");
  if (X509_check_private_key(&certificate, key.get()) != 1) {
    return absl::InvalidArgumentError("the key is not that of the first certificate");
  }
  const Owned<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (SSL_CTX_use_certificate(context.get(), &certificate) == 1) return absl::OkStatus();
  return absl::InvalidArgumentError("the certificate's key or signature is too weak for OpenSSL");
}

int64_t UnixSeconds(const ASN1_TIME* time) {
  tm parts{};
  ASN1_TIME_to_tm(time, &parts);
  return timegm(&parts);
}

}  // namespace

absl::StatusOr<Certificates> CheckCertificates(std::string chain, std::string key,
                                               const std::optional<std::string>& client_ca) {
  // The next user of OpenSSL on this thread would take these errors for its own.
  const absl::Cleanup clear_errors = ERR_clear_error;
  ASSIGN_OR_RETURN(const auto certificates, ReadCertificates(chain, "the certificate"));
  RETURN_IF_ERROR(CheckPair(*certificates.front(), key));
  if (client_ca) RETURN_IF_ERROR(ReadCertificates(*client_ca, "the clients' CA").status());
  const int64_t expiry_unix_s = UnixSeconds(X509_get0_notAfter(certificates.front().get()));
  if (expiry_unix_s < std::time(nullptr)) {
    return absl::InvalidArgumentError("the certificate has expired");
  }
  return Certificates{std::move(chain), std::move(key), client_ca.value_or(""), expiry_unix_s};
}

}  // namespace furrow
