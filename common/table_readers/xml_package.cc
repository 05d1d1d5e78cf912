#include "common/table_readers/xml_package.h"

#include <expat.h>
#include <zip.h>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/table/table.h"

namespace tundish::table_readers {
namespace {

absl::Status Damaged(std::string_view why) { return InvalidArgument("it is damaged or cut short: ", why); }

std::string_view LocalName(std::string_view name) { return name.substr(name.find(':') + 1); }

struct Parse {
  XML_Parser parser;
  XmlOpen open;
  XmlClose close;
  std::string text;
  absl::Status status;

  void Continue(const absl::Status& result) {
    text.clear();
    status.Update(result);
    if (!result.ok()) XML_StopParser(parser, XML_FALSE);
  }
};

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (LocalName(pair[0]) == attribute) return pair[1];
  }
  return "";
}

absl::Status ParseXml(std::string_view xml, XmlOpen open, XmlClose close) {
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  Parse parse{parser.get(), open, close};
  XML_SetUserData(parser.get(), &parse);
  XML_SetElementHandler(
      parser.get(),
      [](void* data, const char* name, const char** attributes) {
        auto& state = *static_cast<Parse*>(data);
        state.Continue(state.open({LocalName(name), attributes}));
      },
      [](void* data, const char* name) {
        auto& state = *static_cast<Parse*>(data);
        state.Continue(state.close(LocalName(name), state.text));
      });
  XML_SetCharacterDataHandler(parser.get(), [](void* data, const char* text, int size) {
    static_cast<Parse*>(data)->text.append(text, size);
  });
  while (!xml.empty()) {
    const std::string_view piece = xml.substr(0, 1 << 20);
    xml.remove_prefix(piece.size());
    if (XML_Parse(parser.get(), piece.data(), piece.size(), xml.empty()) != XML_STATUS_OK) {
      return parse.status.ok() ? Damaged(XML_ErrorString(XML_GetErrorCode(parser.get()))) : parse.status;
    }
  }
  return absl::OkStatus();
}

absl::Status ParseXml(std::string_view xml, XmlOpen open) {
  return ParseXml(xml, open, [](std::string_view, std::string_view) { return absl::OkStatus(); });
}

XmlPackage::XmlPackage(zip* archive) : archive_(archive, zip_discard) {}

absl::StatusOr<XmlPackage> XmlPackage::Open(std::string_view bytes) {
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  if (zip_t* const archive = zip_open_from_source(source, ZIP_RDONLY, nullptr)) return XmlPackage(archive);
  zip_source_free(source);
  return Damaged("it is not a whole zip archive");
}

absl::StatusOr<std::string> XmlPackage::Read(const std::string& part) {
  zip_stat_t info;
  if (zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &info) != 0) return "";
  bytes_read_ += std::min<uint64_t>(info.size, kMaxFileBytes + 1);
  RETURN_IF_ERROR(CheckTableSize(0, 0, bytes_read_));
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(archive_.get(), info.index, 0),
                                                               zip_fclose);
  if (file == nullptr) return Damaged(zip_strerror(archive_.get()));
  // Reading past the end makes libzip compare the checksum.
  std::string content(info.size + 1, '\0');
  if (zip_fread(file.get(), content.data(), content.size()) != info.size ||
      zip_fread(file.get(), &content.back(), 1) != 0) {
    return Damaged(absl::StrCat(Quoted(part), " does not unpack"));
  }
  content.pop_back();
  return content;
}

}  // namespace tundish::table_readers
