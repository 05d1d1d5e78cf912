#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace tundish {

// SHA-256 of data that comes in pieces.
class Sha256 {
 public:
  Sha256();
  void Add(std::string_view bytes);
  std::string Hex() &&;

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string Sha256Hex(std::string_view bytes);

// `bytes` unguessable bytes, in hexadecimal.
std::string RandomHex(int bytes);

}  // namespace tundish
