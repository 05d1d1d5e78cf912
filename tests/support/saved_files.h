// Files as other programs save them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tundish::test {

// Bytes whose middle repeats. They are packed without being spelled out, so gigabytes take no time.
struct Content {
  std::string head;
  std::string repeated;
  int64_t times = 0;
  std::string tail;
};

std::string Gzip(const Content& content);
// By name. A part has less than 4 GiB.
std::string Zip(const std::map<std::string, Content>& parts);

// A workbook whose sheets, called s1, s2…, have this XML inside. Its one shared string is 偏析. Its styles 1
// to 4 are a date with a time, 00000, a number with a unit, and a percentage. `others` add or replace parts.
std::string Xlsx(const std::vector<Content>& sheets, std::map<std::string, Content> others = {});

// By any name that ICU knows. "UTF-16" has a byte-order mark.
std::string Encoded(std::string_view utf8, const char* encoding);

}  // namespace tundish::test
