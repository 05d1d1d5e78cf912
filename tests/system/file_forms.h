// The forms in which people save one table or one text. Each has several oddities at once, to save time.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tundish::test {

struct Form {
  std::string name;
  std::string bytes;
  // What the user has to say of it.
  std::string encoding;
};

// `csv` has a header, commas, no quotes, and times such as 2026-03-14 07:00.
std::vector<Form> TableForms(std::string_view csv);

// `text` has lines that end in LF.
std::vector<Form> TextForms(std::string_view text);

}  // namespace tundish::test
