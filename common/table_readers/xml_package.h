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

class XmlPackage {
 public:
  // `bytes` must outlive the package.
  static absl::StatusOr<XmlPackage> Open(std::string_view bytes);

  bool Has(const std::string& part) const;

  // Parses a part, if there is one, as it unpacks. All parts together must stay within the limit of a file.
  absl::Status Parse(const std::string& part, XmlOpen open, XmlClose close);
  // For a part that describes the others, and so is small.
  absl::Status ParseList(const std::string& part, absl::FunctionRef<void(const XmlTag&)> open);

 private:
  explicit XmlPackage(zip* archive);

  std::unique_ptr<zip, void (*)(zip*)> archive_;
  int64_t bytes_read_ = 0;
};

}  // namespace tundish::table_readers
