#include "server/access/jwt/public_key.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "engine/data/text.h"
#include "server/access/owned.h"

namespace furrow::jwt {
namespace {

using KeyOrError = absl::StatusOr<std::shared_ptr<EVP_PKEY>>;

// RFC 7518, 3.3.
constexpr int kLeastRsaBits = 2048;
// Bounds the work that a caller without a valid token can cause.
constexpr int kMostRsaBits = 8192;

// Some providers pad their keys' numbers, so this takes more spellings than DecodeBase64Url.
std::string BytesMember(const Json& key, std::string_view name) {
  std::string bytes;
  return absl::WebSafeBase64Unescape(TextMember(key, name), &bytes) ? bytes : "";
}

Owned<BIGNUM> NumberMember(const Json& key, std::string_view name) {
  const std::string bytes = BytesMember(key, name);
  return {BN_bin2bn(reinterpret_cast<const unsigned char*>(bytes.data()),
                    static_cast<int>(bytes.size()), nullptr),
          BN_free};
}

Owned<OSSL_PARAM_BLD> NewParameters() { return {OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free}; }

KeyOrError BuildKey(const char* type, const Owned<OSSL_PARAM_BLD>& builder) {
  const Owned<OSSL_PARAM> parameters(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
  const Owned<EVP_PKEY_CTX> maker(EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr),
                                  EVP_PKEY_CTX_free);
  EVP_PKEY* made = nullptr;
  if (EVP_PKEY_fromdata_init(maker.get()) == 1 &&
      EVP_PKEY_fromdata(maker.get(), &made, EVP_PKEY_PUBLIC_KEY, parameters.get()) == 1) {
    std::shared_ptr<EVP_PKEY> key(made, EVP_PKEY_free);
    // Refuses a point off its curve, an exponent of 1, and a modulus with a small factor.
    const Owned<EVP_PKEY_CTX> checker(EVP_PKEY_CTX_new(made, nullptr), EVP_PKEY_CTX_free);
    if (EVP_PKEY_public_check(checker.get()) == 1) return key;
  }
  return absl::InvalidArgumentError(Format("is not a valid %s public key", type));
}

KeyOrError ReadRsaKey(const Json& key) {
  const Owned<BIGNUM> modulus = NumberMember(key, "n");
  const Owned<BIGNUM> exponent = NumberMember(key, "e");
  if (const int bits = BN_num_bits(modulus.get()); bits < kLeastRsaBits || bits > kMostRsaBits) {
    return absl::InvalidArgumentError(
        Format("has %d bits, and RSA needs %d to %d", bits, kLeastRsaBits, kMostRsaBits));
  }
  const Owned<OSSL_PARAM_BLD> builder = NewParameters();
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
  return BuildKey("RSA", builder);
}

KeyOrError ReadEcKey(const Json& key, const std::string& curve, size_t width) {
  std::string point = "\x04";  // uncompressed (SEC 1, 2.3.3)
  for (const char* name : {"x", "y"}) {
    // Some libraries drop a coordinate's leading zeros.
    const std::string bytes = BytesMember(key, name);
    point.append(width - std::min(width, bytes.size()), '\0').append(bytes);
  }
  const Owned<OSSL_PARAM_BLD> builder = NewParameters();
  OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, curve.c_str(), 0);
  OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(),
                                   point.size());
  return BuildKey("EC", builder);
}

KeyOrError ReadEd25519Key(const Json& key) {
  const std::string point = BytesMember(key, "x");
  const Owned<OSSL_PARAM_BLD> builder = NewParameters();
  OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(),
                                   point.size());
  return BuildKey("Ed25519", builder);
}

}  // namespace

absl::StatusOr<std::shared_ptr<EVP_PKEY>> ReadPublicKey(const Json& key) {
  const absl::Cleanup clear_errors = ERR_clear_error;
  const std::string type = TextMember(key, "kty");
  const std::string curve = TextMember(key, "crv");
  if (type.empty()) return absl::InvalidArgumentError("has no kty");
  if (type == "oct") return absl::InvalidArgumentError("is a shared secret, not a public key");
  if (key.contains("d")) return absl::InvalidArgumentError("is a private key, not a public one");
  if (type == "RSA") return ReadRsaKey(key);
  if (type == "EC" && curve == "P-256") return ReadEcKey(key, curve, 32);
  if (type == "EC" && curve == "P-384") return ReadEcKey(key, curve, 48);
  if (type == "EC" && curve == "P-521") return ReadEcKey(key, curve, 66);
  if (type == "OKP" && curve == "Ed25519") return ReadEd25519Key(key);
  return std::shared_ptr<EVP_PKEY>();
}

}  // namespace furrow::jwt
