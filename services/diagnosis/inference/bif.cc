#include "services/diagnosis/inference/bif.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/base/limits.h"
#include "common/base/status.h"

namespace tundish::diagnosis {
namespace {

constexpr int kMaxVariables = 20'000;
constexpr int kMaxStates = 1'000;
constexpr int64_t kMaxProbabilities = 10'000'000;
constexpr std::string_view kMarks = "{}()[];|";

// Commas only separate, as white space does.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text), rest_(text) { Take(); }

  bool AtEnd() const { return next_.empty(); }
  bool AtWord() const { return !AtEnd() && !absl::StrContains(kMarks, next_[0]); }

  std::string_view Take() {
    std::string_view taken = std::exchange(next_, Scan());
    if (taken.size() > 1 && taken[0] == '"') taken = taken.substr(1, taken.size() - 2);
    return taken;
  }

  bool TakeIf(std::string_view wanted) {
    if (!absl::EqualsIgnoreCase(next_, wanted)) return false;
    Take();
    return true;
  }

  absl::Status Expect(std::string_view wanted) {
    return TakeIf(wanted) ? absl::OkStatus() : Lacks(Quoted(wanted));
  }

  absl::StatusOr<std::string_view> Word(std::string_view what) {
    if (!AtWord()) return Lacks(what);
    if (next_.size() > kMaxNameBytes) return Error("a name is past the limit of 1,024 bytes");
    return Take();
  }

  void SkipPast(std::string_view mark) {
    while (!AtEnd() && !TakeIf(mark)) Take();
  }

  template <typename... Parts>
  absl::Status Error(const Parts&... parts) const {
    return InvalidArgument(
        "line ", 1 + std::ranges::count(text_.substr(0, text_.size() - rest_.size()), '\n'), ": ", parts...);
  }

  absl::Status Lacks(std::string_view what) const {
    return Error("expected ", what, ", but found ", AtEnd() ? "the end of the file" : Quoted(next_));
  }

 private:
  std::string_view Cut(size_t length) {
    const std::string_view front = rest_.substr(0, length);
    rest_.remove_prefix(front.size());
    return front;
  }

  size_t Through(std::string_view closing, size_t from) const {
    return std::min(rest_.find(closing, from), rest_.size()) + closing.size();
  }

  std::string_view Scan() {
    while (true) {
      Cut(rest_.find_first_not_of(" \t\r\n,"));
      if (!rest_.starts_with("//") && !rest_.starts_with("/*")) break;
      Cut(rest_[1] == '/' ? rest_.find_first_of("\r\n") : Through("*/", 2));
    }
    if (rest_.starts_with('"')) return Cut(Through("\"", 1));
    return Cut(std::max<size_t>(1, rest_.find_first_of(" \t\r\n,{}()[];|")));
  }

  const std::string_view text_;
  std::string_view rest_;
  std::string_view next_;
};

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  absl::StatusOr<BayesianNetwork> Parse() && {
    while (!tokens_.AtEnd()) {
      if (tokens_.TakeIf("network")) {
        tokens_.SkipPast("}");
      } else if (tokens_.TakeIf("variable")) {
        RETURN_IF_ERROR(ReadVariable());
      } else if (tokens_.TakeIf("probability")) {
        RETURN_IF_ERROR(ReadProbability());
      } else {
        return tokens_.Lacks("\"network\", \"variable\" or \"probability\", as BIF has");
      }
    }
    if (network_.variables.empty()) return InvalidArgument("it has no variables");
    for (size_t v = 0; v < network_.variables.size(); ++v) {
      if (network_.graph.factors[v].values.empty())
        return InvalidArgument(NameOf(v), " has no probabilities");
    }
    RETURN_IF_ERROR(CheckNoCycle());
    return std::move(network_);
  }

 private:
  std::string NameOf(int variable) const { return Quoted(network_.variables[variable].name); }

  absl::Status ReadVariable() {
    ASSIGN_OR_RETURN(const std::string_view name, tokens_.Word("a variable's name"));
    if (!ids_.try_emplace(name, ids_.size()).second) return tokens_.Error(Quoted(name), " is declared twice");
    if (ids_.size() > kMaxVariables) return tokens_.Error("a network can have at most 20,000 variables");
    std::vector<std::string> states;
    RETURN_IF_ERROR(tokens_.Expect("{"));
    while (tokens_.TakeIf("property")) tokens_.SkipPast(";");
    for (const std::string_view word : {"type", "discrete", "["}) RETURN_IF_ERROR(tokens_.Expect(word));
    ASSIGN_OR_RETURN(const std::string_view count, tokens_.Word("the number of states"));
    for (const std::string_view word : {"]", "{"}) RETURN_IF_ERROR(tokens_.Expect(word));
    do {
      ASSIGN_OR_RETURN(const std::string_view state, tokens_.Word("a state"));
      if (std::ranges::count(states, state) > 0)
        return tokens_.Error("state ", Quoted(state), " comes twice");
      states.emplace_back(state);
      if (states.size() > kMaxStates) return tokens_.Error("a variable can have at most 1,000 states");
    } while (!tokens_.TakeIf("}"));
    if (count != absl::StrCat(states.size()))
      return tokens_.Error(Quoted(name), " lists ", states.size(), " states, not ", Quoted(count));
    tokens_.TakeIf(";");
    while (tokens_.TakeIf("property")) tokens_.SkipPast(";");
    network_.graph.states.push_back(states.size());
    network_.graph.factors.emplace_back();
    network_.variables.push_back({std::string(name), std::move(states)});
    return tokens_.Expect("}");
  }

  // "( child | parent, parent )"
  absl::StatusOr<Factor> ReadFamily() {
    Factor factor;
    int64_t cells = 1;
    RETURN_IF_ERROR(tokens_.Expect("("));
    do {
      ASSIGN_OR_RETURN(const std::string_view name, tokens_.Word("a variable's name"));
      const auto found = ids_.find(name);
      if (found == ids_.end()) return tokens_.Error("no variable ", Quoted(name), " has been declared");
      if (std::ranges::count(factor.variables, found->second) > 0)
        return tokens_.Error(Quoted(name), " comes twice");
      factor.variables.push_back(found->second);
      cells *= network_.graph.states[found->second];
      if (probabilities_ + cells > kMaxProbabilities || factor.variables.size() > 64)
        return tokens_.Error(
            "a network can have at most 10 million probabilities, and 63 parents a variable");
      tokens_.TakeIf("|");
    } while (!tokens_.TakeIf(")"));
    probabilities_ += cells;
    std::ranges::rotate(factor.variables, factor.variables.begin() + 1);
    factor.values.assign(cells, NAN);
    return factor;
  }

  // "(state, state)", after its bracket.
  absl::StatusOr<size_t> ReadRowOf(const Factor& factor) {
    size_t row = 0;
    for (const int parent : std::span(factor.variables).first(factor.variables.size() - 1)) {
      const std::vector<std::string>& states = network_.variables[parent].states;
      ASSIGN_OR_RETURN(const std::string_view state, tokens_.Word("a state of " + NameOf(parent)));
      const auto found = std::ranges::find(states, state);
      if (found == states.end())
        return tokens_.Error(NameOf(parent), " has no state ", Quoted(state),
                             "; it has: ", ListChoices(states));
      row = row * states.size() + (found - states.begin());
    }
    RETURN_IF_ERROR(tokens_.Expect(")"));
    return row;
  }

  // In a table the variable's own state changes slowest.
  absl::Status ReadRows(std::span<double> rows, size_t states) {
    const size_t count = rows.size() / states;
    for (size_t i = 0; i < rows.size(); ++i) {
      ASSIGN_OR_RETURN(const std::string_view word,
                       tokens_.Word(absl::StrCat(rows.size(), " probabilities")));
      double& cell = rows[i % count * states + i / count];
      if (!absl::SimpleAtod(word, &cell) || !std::isfinite(cell) || cell < 0 || cell > 1)
        return tokens_.Error(Quoted(word), " is not a probability");
    }
    for (size_t row = 0; row < count; ++row) {
      const std::span<double> cells = rows.subspan(row * states, states);
      const double sum = std::accumulate(cells.begin(), cells.end(), 0.0);
      if (std::abs(sum - 1) > 0.02)
        return tokens_.Error("the probabilities of a variable's states sum to ", sum);
      Normalise(cells);
    }
    return tokens_.Expect(";");
  }

  absl::Status ReadProbability() {
    ASSIGN_OR_RETURN(Factor factor, ReadFamily());
    const int variable = factor.variables.back();
    const size_t states = network_.graph.states[variable];
    if (!network_.graph.factors[variable].values.empty())
      return tokens_.Error(NameOf(variable), " has probabilities already");
    std::vector<double> otherwise(states, NAN);
    RETURN_IF_ERROR(tokens_.Expect("{"));
    while (!tokens_.TakeIf("}")) {
      if (tokens_.TakeIf("(")) {
        ASSIGN_OR_RETURN(const size_t row, ReadRowOf(factor));
        if (!std::isnan(factor.values[row * states]))
          return tokens_.Error("these parents' states come twice");
        RETURN_IF_ERROR(ReadRows(std::span(factor.values).subspan(row * states, states), states));
      } else if (tokens_.TakeIf("table")) {
        RETURN_IF_ERROR(ReadRows(factor.values, states));
      } else if (tokens_.TakeIf("default")) {
        RETURN_IF_ERROR(ReadRows(otherwise, states));
      } else if (tokens_.TakeIf("property")) {
        tokens_.SkipPast(";");
      } else {
        return tokens_.Lacks("the parents' states, \"table\" or \"default\"");
      }
    }
    for (size_t i = 0; i < factor.values.size(); ++i) {
      if (std::isnan(factor.values[i])) factor.values[i] = otherwise[i % states];
      if (std::isnan(factor.values[i]))
        return tokens_.Error(NameOf(variable), " lacks probabilities for some states of its parents");
    }
    network_.graph.factors[variable] = std::move(factor);
    return absl::OkStatus();
  }

  absl::Status CheckNoCycle() const {
    const std::vector<Factor>& families = network_.graph.factors;
    // A variable is in its own family, and in each child's.
    std::vector<int> uses(families.size()), childless;
    for (const Factor& family : families) {
      for (const int v : family.variables) ++uses[v];
    }
    for (size_t v = 0; v < uses.size(); ++v) {
      if (uses[v] == 1) childless.push_back(v);
    }
    for (size_t i = 0; i < childless.size(); ++i) {
      for (const int v : families[childless[i]].variables) {
        if (--uses[v] == 1) childless.push_back(v);
      }
    }
    if (childless.size() == uses.size()) return absl::OkStatus();
    return InvalidArgument("its arcs form a cycle, at or below ",
                           NameOf(std::ranges::max_element(uses) - uses.begin()));
  }

  Tokens tokens_;
  BayesianNetwork network_;
  absl::flat_hash_map<std::string_view, int> ids_;
  int64_t probabilities_ = 0;
};

}  // namespace

absl::StatusOr<BayesianNetwork> ParseBif(std::string_view text) { return Parser(text).Parse(); }

}  // namespace tundish::diagnosis
