#include "tests/support/program/credentials.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <memory>
#include <stdexcept>

#include "server/store/digest.h"
#include "tests/support/program/program.h"

namespace furrow {
namespace {

struct Identity {
  std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> key{
      EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free};
  std::unique_ptr<X509, void (*)(X509*)> certificate{X509_new(), X509_free};

  // With no issuer it signs itself.
  Identity(const std::string& name, int extension, const char* value, int days,
           const Identity* issuer) {
    constexpr int kDayS = 86400;
    X509* made = certificate.get();
    if (issuer == nullptr) issuer = this;
    X509_set_version(made, X509_VERSION_3);
    X509_gmtime_adj(X509_getm_notBefore(made), int64_t{-2} * kDayS);
    X509_gmtime_adj(X509_getm_notAfter(made), int64_t{days} * kDayS);
    X509_set_pubkey(made, key.get());
    X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
    X509_set_issuer_name(made, X509_get_subject_name(issuer->certificate.get()));
    X509_EXTENSION* added = X509V3_EXT_conf_nid(nullptr, nullptr, extension, value);
    X509_add_ext(made, added, -1);
    X509_EXTENSION_free(added);
    X509_sign(made, issuer->key.get(), EVP_sha256());
  }

  void Save(const std::string& stem) const {
    using File = std::unique_ptr<BIO, void (*)(BIO*)>;
    PEM_write_bio_X509(File(BIO_new_file((stem + ".crt").c_str(), "w"), BIO_free_all).get(),
                       certificate.get());
    PEM_write_bio_PrivateKey(File(BIO_new_file((stem + ".key").c_str(), "w"), BIO_free_all).get(),
                             key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  }
};

}  // namespace

Credentials::Credentials(int valid_days) {
  const Identity ca("ca-" + RandomHex(8), NID_basic_constraints, "critical,CA:TRUE", 365, nullptr);
  ca.Save(Path("ca"));
  Identity("server", NID_subject_alt_name, "IP:127.0.0.1,DNS:localhost", valid_days, &ca)
      .Save(Path("server"));
  Identity("client", NID_subject_alt_name, "DNS:client.test", valid_days, &ca).Save(Path("client"));
  Write("tokens", "");
}

std::vector<std::string> Credentials::ServeFlags() const {
  return {"--tls-cert",       Path("server.crt"), "--tls-key",
          Path("server.key"), "--tokens",         Path("tokens")};
}

std::string Credentials::NewToken(const std::string& name, const std::string& scopes,
                                  const std::string& owner,
                                  const std::vector<std::string>& more_flags) const {
  std::vector<std::string> words = {"token", "new",      name,          "--scope",
                                    scopes,  "--tokens", Path("tokens")};
  if (!owner.empty()) words.insert(words.end(), {"--owner", owner});
  words.insert(words.end(), more_flags.begin(), more_flags.end());
  const Outcome run = RunFurrow(words);
  if (run.exit_code != 0) throw std::runtime_error(run.err);
  return WordAfter(run.out, "");
}

}  // namespace furrow
