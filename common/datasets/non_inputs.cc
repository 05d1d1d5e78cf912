#include "common/datasets/non_inputs.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "common/base/text.h"

namespace tundish::datasets {
namespace {

// "CoilID" is two words.
std::vector<std::string> WordsOf(std::string_view name) {
  std::string spaced;
  for (size_t i = 0; i < name.size(); ++i) {
    if (i > 1 && absl::ascii_isupper(name[i]) && absl::ascii_islower(name[i - 1])) spaced += ' ';
    spaced += name[i];
  }
  return absl::StrSplit(Folded(spaced), ' ');
}

std::optional<std::string> ByName(std::string_view name) {
  const std::vector<std::string> words = WordsOf(name);
  const std::string whole = Squeezed(name);
  if (IsListed(words.back(), ",fold,split,") || IsListed(words[0], ",fold,kfold,")) return "a fold number";
  if (IsListed(whole, ",datetime,datum,дата,日期,") || IsListed(words.back(), ",date,timestamp,"))
    return "a time";
  const bool counts_something = IsListed(words[0], ",pass,passes,stand,stands,strand,line,furnace,caster,");
  const bool named =
      NamesAGroup(name) ||
      (IsListed(words.back(), ",id,no,nr,num,number,uuid,serial,lot,file,key,") && !counts_something) ||
      IsListed(words[0], ",id,unnamed,номер,") || whole.ends_with("nummer") ||
      IsListed(
          whole,
          ",index,idx,row,coil,slab,plate,sample,specimen,order,batch,source,coilid,slabid,sampleid,材料,") ||
      (whole.ends_with("号") && whole != "牌号" && whole != "钢号");
  return named ? std::optional("an identifier, by its name") : std::nullopt;
}

std::optional<std::string> ByNumbers(const std::vector<double>& numbers) {
  // Files that were appended count from their own start.
  int64_t filled = 0;
  int64_t steps = 0;
  bool all_long = true;
  double last = NAN;
  for (const double number : numbers) {
    if (std::isnan(number)) continue;
    if (number != std::trunc(number)) return std::nullopt;
    ++filled;
    steps += number > std::exchange(last, number) ? 1 : 0;
    all_long = all_long && std::abs(number) >= 1e6;
  }
  if (filled >= 20 && steps >= 0.95 * (filled - 1)) return "a row number";
  if (filled >= 20 && all_long) return "an identifier: its values are long whole numbers";
  return std::nullopt;
}

std::optional<std::string> ByWords(const Series& series) {
  absl::flat_hash_set<std::string_view> distinct;
  int64_t filled = 0;
  int64_t dates = 0;
  for (const std::string& text : series.texts) {
    if (text.empty()) continue;
    ++filled;
    distinct.insert(text);
    const bool only_digits_and_marks = text.find_first_not_of("0123456789-./: TZ+") == std::string::npos;
    dates += only_digits_and_marks &&
             std::ranges::count_if(text, [](char c) { return absl::StrContains("-./:", c); }) >= 2 &&
             text.size() >= 8;
  }
  if (2 * dates > filled) return "a time";
  if (distinct.size() > 1000 || (distinct.size() > 10 && 4 * distinct.size() > filled))
    return "an identifier or free text: few of its values repeat";
  return std::nullopt;
}

}  // namespace

bool IsListed(std::string_view word, std::string_view list) {
  return absl::StrContains(list, absl::StrCat(",", word, ","));
}

bool NamesAGroup(std::string_view column) {
  return IsListed(
      Squeezed(column),
      ",group,groupid,heat,heatid,heatno,heatnr,heatnumber,melt,meltid,meltno,cast,castno,schmelze,"
      "schmelzennummer,charge,плавка,номерплавки,炉号,炉次,炉次号,熔炼号,");
}

std::optional<std::string> WhyAnIdentifier(const Series& series) {
  const bool numeric = series.IsNumeric();
  // "Plate" may be a thickness: fractions name nothing, though they may be a spreadsheet's dates.
  const bool has_fractions = numeric && std::ranges::any_of(series.numbers, [](double n) {
                               return n != std::trunc(n) && !std::isnan(n);
                             });
  if (std::optional<std::string> named = ByName(series.name); named && (!has_fractions || named == "a time"))
    return named;
  return numeric ? ByNumbers(series.numbers) : ByWords(series);
}

double Correlation(const std::vector<double>& a, const std::vector<double>& b) {
  double count = 0, mean_a = 0, mean_b = 0, aa = 0, bb = 0, ab = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i]) || std::isnan(b[i])) continue;
    const double da = a[i] - mean_a;
    const double db = b[i] - mean_b;
    mean_a += da / ++count;
    mean_b += db / count;
    aa += da * (a[i] - mean_a);
    bb += db * (b[i] - mean_b);
    ab += da * (b[i] - mean_b);
  }
  return count < 10 || aa <= 0 || bb <= 0 ? 0 : ab / std::sqrt(aa * bb);
}

}  // namespace tundish::datasets
