#include "tests/support/saved_files.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <unicode/unistr.h>
#include <zlib.h>

namespace tundish::test {
namespace {

template <typename... Numbers>
std::string LittleEndian(Numbers... numbers) {
  return absl::StrCat(std::string_view(reinterpret_cast<const char*>(&numbers), sizeof numbers)...);
}

// Blocks that refer to nothing before them, so they can follow any others.
struct Deflated {
  Deflated() = default;
  explicit Deflated(std::string text, int flush = Z_FULL_FLUSH)
      : bytes(text.size() + text.size() / 100 + 64, '\0'), size(text.size()) {
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(text.data()),
                    .avail_in = static_cast<uInt>(text.size()),
                    .next_out = reinterpret_cast<Bytef*>(bytes.data()),
                    .avail_out = static_cast<uInt>(bytes.size())};
    checksum = crc32(0, stream.next_in, stream.avail_in);
    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    deflate(&stream, flush);
    bytes.resize(stream.total_out);
    deflateEnd(&stream);
  }

  void Append(const Deflated& more) {
    bytes += more.bytes;
    checksum = crc32_combine(checksum, more.checksum, more.size);
    size += more.size;
  }

  std::string bytes;
  uint32_t checksum = 0;
  int64_t size = 0;
};

Deflated Deflate(const Content& content) {
  if (content.times == 0) return Deflated(content.head + content.tail, Z_FINISH);
  const auto repeated = [&](int64_t times) {
    std::string text;
    while (times-- > 0) text += content.repeated;
    return text;
  };
  const int64_t times_a_block = 1 + (1 << 20) / content.repeated.size();
  const Deflated block(repeated(times_a_block));
  Deflated all(content.head);
  for (int64_t i = 0; i < content.times / times_a_block; ++i) all.Append(block);
  all.Append(Deflated(repeated(content.times % times_a_block) + content.tail, Z_FINISH));
  return all;
}

}  // namespace

std::string Gzip(const Content& content) {
  const Deflated packed = Deflate(content);
  return LittleEndian(0x088B1F, 0, uint16_t{0}) + packed.bytes +
         LittleEndian(packed.checksum, static_cast<uint32_t>(packed.size));
}

std::string Zip(const std::map<std::string, Content>& parts) {
  std::string archive, directory;
  for (const auto& [name, content] : parts) {
    const Deflated packed = Deflate(content);
    const std::string entry = LittleEndian<int, uint16_t, int, uint32_t, uint32_t, uint32_t, uint32_t>(
        20, Z_DEFLATED, 0, packed.checksum, packed.bytes.size(), packed.size, name.size());
    absl::StrAppend(&directory, "PK\1\2", LittleEndian<uint16_t>(20), entry,
                    LittleEndian<uint16_t, int64_t, uint32_t>(0, 0, archive.size()), name);
    absl::StrAppend(&archive, "PK\3\4", entry, name, packed.bytes);
  }
  return absl::StrCat(archive, directory, "PK\5\6",
                      LittleEndian<int, uint16_t, uint16_t, uint32_t, uint32_t, uint16_t>(
                          0, parts.size(), parts.size(), directory.size(), archive.size(), 0));
}

std::string Xlsx(const std::vector<Content>& sheets, std::map<std::string, Content> others) {
  std::string list;
  std::string relationships = R"(<Relationship Id="a" Type="x/sharedStrings" Target="strings.xml"/>
                                 <Relationship Id="b" Type="x/styles" Target="/xl/styles.xml"/>)";
  std::map<std::string, Content> parts = {
      {"xl/strings.xml", {"<sst><si><r><t>偏</t></r><r><t>析</t></r><rPh><t>へんせき</t></rPh></si></sst>"}},
      {"xl/styles.xml",
       {R"(<s><numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode="0 &quot;mm&quot;"/>
          <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/>
          <xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="10"/></cellXfs></s>)"}}};
  for (int i = 1; Content sheet : sheets) {
    absl::StrAppendFormat(&list, R"(<sheet name="s%d" r:id="r%d"/>)", i, i);
    absl::StrAppendFormat(&relationships, R"(<Relationship Id="r%d" Type="x/worksheet" Target="%d.xml"/>)", i,
                          i);
    sheet.head.insert(0, "<worksheet>");
    sheet.tail += "</worksheet>";
    parts[absl::StrCat("xl/", i++, ".xml")] = std::move(sheet);
  }
  parts["xl/workbook.xml"] = {"<workbook>" + list + "</workbook>"};
  parts["xl/_rels/workbook.xml.rels"] = {"<r>" + relationships + "</r>"};
  others.merge(parts);
  return Zip(others);
}

std::string Encoded(std::string_view utf8, const char* encoding) {
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(utf8);
  std::string bytes(4 * text.length() + 4, '\0');
  bytes.resize(text.extract(0, text.length(), bytes.data(), bytes.size(), encoding));
  return bytes;
}

}  // namespace tundish::test
