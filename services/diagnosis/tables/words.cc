#include "services/diagnosis/tables/words.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include "common/base/text.h"
#include "common/datasets/non_inputs.h"

namespace tundish::diagnosis {

using datasets::IsListed;

std::optional<bool> ReadTick(std::string_view word) {
  if (word == "1" || word == "0") return word == "1";
  if (IsListed(word, ",+,✓,✔,√,×,")) return word != "×";
  const std::string key = KeyOf(word);
  if (IsListed(key, ",present,yes,y,true,1,x,ja,wahr,да,是,有,")) return true;
  if (IsListed(key, ",absent,no,n,false,0,none,not present,nein,falsch,нет,否,无,")) return false;
  return std::nullopt;
}

bool MeansHealthy(std::string_view word) {
  return IsListed(Squeezed(word),
                  ",healthy,normal,none,ok,good,nofault,nodefect,nofailure,nofaultfound,faultfree,"
                  "gut,inordnung,норма,исправен,正常,无故障,");
}

std::string KeyOf(std::string_view word) {
  if (double number = 0; absl::SimpleAtod(word, &number) && std::isfinite(number)) return NumberText(number);
  // "A+" is not "A-".
  std::string key = Folded(word);
  for (const char c : word) {
    if (absl::StrContains("+-<>=%/.#*", c) && !absl::StrContains(key, c)) key += c;
  }
  return key;
}

int WordList::Add(const std::string& word) {
  if (const auto known = by_spelling_.find(word); known != by_spelling_.end()) return known->second;
  const auto [place, is_new] = by_key_.try_emplace(KeyOf(word), words_.size());
  if (is_new) words_.push_back(word);
  return by_spelling_[word] = place->second;
}

std::optional<int> WordList::Find(std::string_view word) const {
  if (const auto known = by_spelling_.find(word); known != by_spelling_.end()) return known->second;
  const auto found = by_key_.find(KeyOf(word));
  return found == by_key_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace tundish::diagnosis
