#include "tools/cli/operations/certificates.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "common/base/files.h"
#include "common/base/status.h"

namespace tundish::cli {
namespace {

namespace fs = std::filesystem;

template <typename T, auto Free>
using Owned = std::unique_ptr<T, decltype([](T* one) { Free(one); })>;
using Bio = Owned<BIO, BIO_free>;

constexpr int kAuthorityDays = 3'650;
// For a peer whose clock is behind.
constexpr int kBackdatedSeconds = 3'600;

struct Identity {
  Owned<EVP_PKEY, EVP_PKEY_free> key;
  Owned<X509, X509_free> certificate;
};

using Extensions = std::vector<std::pair<int, std::string>>;

// Without an issuer it signs itself.
absl::StatusOr<Identity> Issue(const std::string& name, int days, const Extensions& extensions,
                               const Identity* issuer) {
  Identity made;
  made.key.reset(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  made.certificate.reset(X509_new());
  X509* const own = made.certificate.get();
  const Identity& signer = issuer == nullptr ? made : *issuer;
  const Owned<BIGNUM, BN_free> serial(BN_new());
  bool ok =
      made.key != nullptr && X509_set_version(own, X509_VERSION_3) == 1 &&
      BN_rand(serial.get(), 127, BN_RAND_TOP_ANY, BN_RAND_BOTTOM_ANY) == 1 &&
      BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(own)) != nullptr &&
      X509_gmtime_adj(X509_getm_notBefore(own), -kBackdatedSeconds) != nullptr &&
      X509_time_adj_ex(X509_getm_notAfter(own), days, 0, nullptr) != nullptr &&
      X509_set_pubkey(own, made.key.get()) == 1 &&
      X509_NAME_add_entry_by_txt(X509_get_subject_name(own), "CN", MBSTRING_UTF8,
                                 reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0) == 1 &&
      X509_set_issuer_name(own, X509_get_subject_name(signer.certificate.get())) == 1;
  X509V3_CTX context;
  X509V3_set_ctx(&context, signer.certificate.get(), own, nullptr, nullptr, 0);
  for (const auto& [kind, value] : extensions) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, &context, kind, value.c_str()));
    ok = ok && extension != nullptr && X509_add_ext(own, extension.get(), -1) == 1;
  }
  if (!ok || X509_sign(own, signer.key.get(), EVP_sha256()) <= 0)
    return absl::InternalError(absl::StrCat("OpenSSL could not make the certificate ", Quoted(name)));
  return made;
}

absl::Status Write(const Identity& identity, const fs::path& name) {
  const Bio key(BIO_new(BIO_s_mem())), certificate(BIO_new(BIO_s_mem()));
  if (PEM_write_bio_PrivateKey(key.get(), identity.key.get(), nullptr, nullptr, 0, nullptr, nullptr) != 1 ||
      PEM_write_bio_X509(certificate.get(), identity.certificate.get()) != 1)
    return absl::InternalError("OpenSSL could not write a certificate");
  for (const auto& [bio, ending] : {std::pair(key.get(), ".key"), std::pair(certificate.get(), ".pem")}) {
    char* text = nullptr;
    const size_t size = BIO_get_mem_data(bio, &text);
    RETURN_IF_ERROR(WritePrivateFile(name.string() + ending, {text, size}));
  }
  return absl::OkStatus();
}

absl::StatusOr<Identity> AuthorityIn(const fs::path& folder) {
  if (!fs::exists(folder / "ca.pem")) {
    ASSIGN_OR_RETURN(Identity made, Issue("Tundish authority", kAuthorityDays,
                                          {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                                           {NID_key_usage, "critical,keyCertSign"},
                                           {NID_subject_key_identifier, "hash"}},
                                          nullptr));
    RETURN_IF_ERROR(Write(made, folder / "ca"));
    return made;
  }
  Identity read;
  const Bio key(BIO_new_file((folder / "ca.key").c_str(), "r")),
      certificate(BIO_new_file((folder / "ca.pem").c_str(), "r"));
  if (key != nullptr && certificate != nullptr) {
    read.key.reset(PEM_read_bio_PrivateKey(key.get(), nullptr, nullptr, nullptr));
    read.certificate.reset(PEM_read_bio_X509(certificate.get(), nullptr, nullptr, nullptr));
  }
  if (read.key == nullptr || read.certificate == nullptr ||
      X509_check_private_key(read.certificate.get(), read.key.get()) != 1)
    return FailedPrecondition("ca.pem and ca.key in ", folder.string(), " are not an authority and its key");
  return read;
}

}  // namespace

absl::Status MakeCertificate(const fs::path& authority, const fs::path& name,
                             std::span<const std::string> hosts, int days) {
  std::vector<std::string> names;
  for (const std::string& host : hosts) {
    const bool is_address =
        Owned<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free>(a2i_IPADDRESS(host.c_str())) != nullptr;
    const auto in_a_name = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '.' || c == '*'; };
    if (!is_address && (host.empty() || !std::ranges::all_of(host, in_a_name)))
      return InvalidArgument(Quoted(host), " is neither a host name nor an address");
    names.push_back((is_address ? "IP:" : "DNS:") + host);
  }
  RETURN_IF_ERROR(MakePrivateFolder(authority));
  ASSIGN_OR_RETURN(const Identity issuer, AuthorityIn(authority));
  ASSIGN_OR_RETURN(const Identity made, Issue(name.filename(), days,
                                              {{NID_basic_constraints, "critical,CA:FALSE"},
                                               {NID_key_usage, "critical,digitalSignature"},
                                               {NID_ext_key_usage, "serverAuth,clientAuth"},
                                               {NID_authority_key_identifier, "keyid"},
                                               {NID_subject_alt_name, absl::StrJoin(names, ",")}},
                                              &issuer));
  return Write(made, name);
}

}  // namespace tundish::cli
