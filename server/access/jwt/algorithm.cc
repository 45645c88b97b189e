#include "server/access/jwt/algorithm.h"

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/rsa.h>

#include <algorithm>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "engine/data/text.h"
#include "server/access/owned.h"

namespace furrow::jwt {
namespace {

constexpr Algorithm kAlgorithms[] = {
    {"RS256", Scheme::kRsaPkcs1, "SHA256", ""},   {"RS384", Scheme::kRsaPkcs1, "SHA384", ""},
    {"RS512", Scheme::kRsaPkcs1, "SHA512", ""},   {"PS256", Scheme::kRsaPss, "SHA256", ""},
    {"PS384", Scheme::kRsaPss, "SHA384", ""},     {"PS512", Scheme::kRsaPss, "SHA512", ""},
    {"ES256", Scheme::kEcdsa, "SHA256", "P-256"}, {"ES384", Scheme::kEcdsa, "SHA384", "P-384"},
    {"ES512", Scheme::kEcdsa, "SHA512", "P-521"}, {"EdDSA", Scheme::kEddsa, nullptr, "Ed25519"},
};

const unsigned char* Unsigned(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

// A token has ECDSA's two numbers side by side, each as wide as the curve, and OpenSSL wants them
// in DER. Empty, which no key accepts, for any other width.
std::string EcdsaAsDer(const EVP_PKEY& key, std::string_view signature) {
  const int width = (EVP_PKEY_get_bits(&key) + 7) / 8;
  if (signature.size() != 2 * static_cast<size_t>(width)) return "";
  const Owned<ECDSA_SIG> pair(ECDSA_SIG_new(), ECDSA_SIG_free);
  ECDSA_SIG_set0(pair.get(), BN_bin2bn(Unsigned(signature), width, nullptr),
                 BN_bin2bn(Unsigned(signature) + width, width, nullptr));
  std::string der(std::max(0, i2d_ECDSA_SIG(pair.get(), nullptr)), '\0');
  auto* end = reinterpret_cast<unsigned char*>(der.data());
  i2d_ECDSA_SIG(pair.get(), &end);
  return der;
}

bool UsePss(EVP_PKEY_CTX* context) {
  return EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PSS_PADDING) > 0 &&
         EVP_PKEY_CTX_set_rsa_pss_saltlen(context, RSA_PSS_SALTLEN_DIGEST) > 0;
}

}  // namespace

const Algorithm* FindAlgorithm(std::string_view name) {
  const auto* found = std::ranges::find(kAlgorithms, name, &Algorithm::name);
  return found == std::end(kAlgorithms) ? nullptr : found;
}

std::string AlgorithmNames() {
  std::vector<std::string_view> names;
  for (const Algorithm& algorithm : kAlgorithms) names.push_back(algorithm.name);
  return Listed(names);
}

bool SignatureHolds(const Algorithm& algorithm, EVP_PKEY& key, std::string_view text,
                    std::string_view signature) {
  // TLS on this thread would take these errors for its own.
  const absl::Cleanup clear_errors = ERR_clear_error;
  const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_PKEY_CTX* settings = nullptr;
  if (EVP_DigestVerifyInit_ex(context.get(), &settings, algorithm.digest, nullptr, nullptr, &key,
                              nullptr) != 1) {
    return false;
  }
  if (algorithm.scheme == Scheme::kRsaPss && !UsePss(settings)) return false;
  const std::string bytes =
      algorithm.scheme == Scheme::kEcdsa ? EcdsaAsDer(key, signature) : std::string(signature);
  return EVP_DigestVerify(context.get(), Unsigned(bytes), bytes.size(), Unsigned(text),
                          text.size()) == 1;
}

}  // namespace furrow::jwt
