// A zip archive of XML parts, which is what an .xlsx file is.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <string_view>

struct zip;

namespace tundish::table_readers {

// The start of an element. Names have no namespace prefix.
struct XmlTag {
  std::string_view name;
  const char** attributes;

  // "" if there is none.
  std::string_view operator[](std::string_view attribute) const;
};

// `close` gets an element's name and the text since the last tag. A failure of either ends the parse.
using XmlOpen = absl::FunctionRef<absl::Status(const XmlTag&)>;
using XmlClose = absl::FunctionRef<absl::Status(std::string_view name, std::string_view text)>;
absl::Status ParseXml(std::string_view xml, XmlOpen open, XmlClose close);
absl::Status ParseXml(std::string_view xml, XmlOpen open);

class XmlPackage {
 public:
  // `bytes` must outlive the package.
  static absl::StatusOr<XmlPackage> Open(std::string_view bytes);

  // "" if there is no such part. All parts together must stay within the limit of a file.
  absl::StatusOr<std::string> Read(const std::string& part);

 private:
  explicit XmlPackage(zip* archive);

  std::unique_ptr<zip, void (*)(zip*)> archive_;
  int64_t bytes_read_ = 0;
};

}  // namespace tundish::table_readers
