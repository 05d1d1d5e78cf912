#include "common/table_readers/xml_package.h"

#include <expat.h>
#include <zip.h>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/table_readers/formats.h"

namespace tundish::table_readers {
namespace {

std::string_view LocalName(std::string_view name) { return name.substr(name.find(':') + 1); }

// Expat, with bounds on what a part can make it hold.
class Parser {
 public:
  Parser(XmlOpen open, XmlClose close) : open_(open), close_(close) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* data, const char* name, const char** attributes) {
          Parser& self = Of(data);
          self.Continue(++self.depth_ > kMaxDepth ? Damaged("its XML is nested past the limit of 100 levels")
                                                  : self.open_({LocalName(name), attributes}));
        },
        [](void* data, const char* name) {
          Parser& self = Of(data);
          --self.depth_;
          self.Continue(self.close_(LocalName(name), self.text_));
        });
    XML_SetCharacterDataHandler(
        parser_.get(), [](void* data, const char* text, int size) { Of(data).text_.append(text, size); });
    XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* data, const char*, const char*, const char*, int) {
      Of(data).Continue(Damaged("its XML declares a document type, which no workbook's may"));
    });
  }

  // An empty piece ends the part.
  absl::Status Feed(std::string_view piece) {
    if (bytes_since_tag_ > kMaxRowBytes) return InvalidArgument("a cell is past the limit of 16 MiB a row");
    bytes_since_tag_ += piece.size();
    if (XML_Parse(parser_.get(), piece.data(), piece.size(), piece.empty()) == XML_STATUS_OK) return status_;
    return status_.ok() ? Damaged(XML_ErrorString(XML_GetErrorCode(parser_.get()))) : status_;
  }

 private:
  static constexpr int kMaxDepth = 100;

  static Parser& Of(void* data) { return *static_cast<Parser*>(data); }

  void Continue(const absl::Status& result) {
    text_.clear();
    bytes_since_tag_ = 0;
    status_.Update(result);
    if (!result.ok()) XML_StopParser(parser_.get(), XML_FALSE);
  }

  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                        XML_ParserFree};
  const XmlOpen open_;
  const XmlClose close_;
  std::string text_;
  int depth_ = 0;
  size_t bytes_since_tag_ = 0;
  absl::Status status_;
};

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (LocalName(pair[0]) == attribute) return pair[1];
  }
  return "";
}

XmlPackage::XmlPackage(zip* archive) : archive_(archive, zip_discard) {}

absl::StatusOr<XmlPackage> XmlPackage::Open(std::string_view bytes) {
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  if (zip_t* const archive = zip_open_from_source(source, ZIP_RDONLY, nullptr)) return XmlPackage(archive);
  zip_source_free(source);
  return Damaged("it is not a whole zip archive");
}

bool XmlPackage::Has(const std::string& part) const {
  return zip_name_locate(archive_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

absl::Status XmlPackage::Parse(const std::string& part, XmlOpen open, XmlClose close) {
  zip_stat_t info;
  if (zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &info) != 0) return absl::OkStatus();
  bytes_read_ += std::min<uint64_t>(info.size, kMaxFileBytes + 1);
  RETURN_IF_ERROR(CheckTableSize(0, 0, bytes_read_));
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(archive_.get(), info.index, 0),
                                                               zip_fclose);
  if (file == nullptr) return Damaged(zip_strerror(archive_.get()));
  Parser parser(open, close);
  std::array<char, 1 << 16> piece;
  // The read that finds the end makes libzip compare the checksum.
  for (int64_t left = info.size, size = 1; size > 0; left -= size) {
    size = zip_fread(file.get(), piece.data(), piece.size());
    if (size < 0 || size > left) return Damaged(absl::StrCat(Quoted(part), " does not unpack"));
    if (info.size > 0) RETURN_IF_ERROR(parser.Feed({piece.data(), static_cast<size_t>(size)}));
  }
  return absl::OkStatus();
}

absl::Status XmlPackage::ParseList(const std::string& part, absl::FunctionRef<void(const XmlTag&)> open) {
  constexpr int kMaxElements = 2'000'000;
  int elements = 0;
  return Parse(
      part,
      [&](const XmlTag& tag) {
        open(tag);
        return ++elements <= kMaxElements ? absl::OkStatus()
                                          : Damaged("it lists sheets or styles past the limit of 2 million");
      },
      [](std::string_view, std::string_view) { return absl::OkStatus(); });
}

}  // namespace tundish::table_readers
