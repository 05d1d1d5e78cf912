#include "common/rules/statement.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

#include "common/base/encodings.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::rules {
namespace {

constexpr std::string_view kMarks = "(),\"#\\";

std::string InQuotes(std::string_view name) { return absl::StrCat("\"", absl::Utf8SafeCEscape(name), "\""); }

std::string TextOf(const Literal& literal) {
  const std::string& relation = literal.relation;
  const bool is_plain = Trimmed(relation) == relation &&
                        relation.find_first_of(kMarks) == std::string::npos &&
                        std::ranges::none_of(relation, absl::ascii_iscntrl);
  return absl::StrCat(is_plain ? relation : InQuotes(relation), "(", literal.head.Text(), ", ",
                      literal.tail.Text(), ")");
}

class LineParser {
 public:
  explicit LineParser(std::string_view line) : rest_(line) {}

  absl::StatusOr<Statement> Parse() && {
    Statement statement;
    ASSIGN_OR_RETURN(statement.conclusion, ReadLiteral());
    if (!Take("<-") && !Take("<=") && !Take(":-") && !Take("←")) return Lacks("\"<-\"");
    do {
      if (statement.conditions.size() == kMaxSteps)
        return InvalidArgument("a rule can have at most 8 conditions");
      ASSIGN_OR_RETURN(statement.conditions.emplace_back(), ReadLiteral());
    } while (Take(","));
    if (!Take("#") && !rest_.empty()) return Lacks("a comma or the rule's end");
    return statement;
  }

 private:
  bool Take(std::string_view mark) { return absl::ConsumePrefix(&(rest_ = Trimmed(rest_)), mark); }

  absl::Status Lacks(std::string_view what) const {
    return InvalidArgument("expected ", what, " at ", rest_.empty() ? "the end" : Quoted(rest_),
                           "; a rule looks like causes(X, Y) <- causes(X, A), causes(A, Y)");
  }

  absl::StatusOr<Term> ReadName(std::string_view what) {
    Term term{.is_entity = Take("\"")};
    size_t end = 0;
    for (;
         end < rest_.size() && (term.is_entity ? rest_[end] != '"' : !absl::StrContains(kMarks, rest_[end]));
         ++end)
      end += rest_[end] == '\\' ? 1 : 0;
    if (term.is_entity && (end >= rest_.size() || !absl::CUnescape(rest_.substr(0, end), &term.name)))
      return Lacks("a name that ends in a quote");
    // An escape can spell any byte.
    if (term.is_entity && term.name.size() != end && !DecodeText(" " + term.name).ok())
      return Lacks("a name in UTF-8");
    if (!term.is_entity) term.name = Trimmed(rest_.substr(0, end));
    if (term.name.empty() || absl::StrContains(term.name, '\0')) return Lacks(what);
    rest_.remove_prefix(end + (term.is_entity ? 1 : 0));
    return term;
  }

  absl::StatusOr<Literal> ReadLiteral() {
    Literal literal;
    ASSIGN_OR_RETURN(Term relation, ReadName("a relation"));
    literal.relation = std::move(relation.name);
    for (const auto& [mark, term] : {std::pair("(", &literal.head), std::pair(",", &literal.tail)}) {
      if (!Take(mark)) return Lacks(Quoted(mark));
      ASSIGN_OR_RETURN(*term, ReadName("a variable or an entity"));
      // Or an entity that lacks its quotes would quietly stand for anything.
      if (!term->is_entity && !(absl::ascii_isupper(term->name[0]) &&
                                std::ranges::all_of(term->name.substr(1), absl::ascii_isdigit)))
        return InvalidArgument(Quoted(term->name),
                               " is neither a variable, such as X or A1, nor an entity in double quotes");
    }
    if (!Take(")")) return Lacks("\")\"");
    return literal;
  }

  std::string_view rest_;
};

absl::Status HasNoForm() {
  return InvalidArgument(
      "a rule is either a path of variables from the conclusion's head to its tail, which passes none twice, "
      "or has an "
      "entity in its conclusion and one condition on the conclusion's variable");
}

// The step from `from` that the literal is, and the term that it leads to.
absl::StatusOr<std::pair<Step, Term>> StepFrom(const Term& from, const Literal& literal, NumberOf relation) {
  if (from.is_entity || (literal.head == from) == (literal.tail == from)) return HasNoForm();
  ASSIGN_OR_RETURN(const int32_t number, relation(literal.relation));
  return literal.head == from ? std::pair(2 * number, literal.tail) : std::pair(2 * number + 1, literal.head);
}

absl::StatusOr<Atom> AtomOf(const Term& variable, const Literal& literal, NumberOf entity,
                            NumberOf relation) {
  ASSIGN_OR_RETURN(const auto step, StepFrom(variable, literal, relation));
  ASSIGN_OR_RETURN(const int32_t end, step.second.is_entity ? entity(step.second.name) : Atom::kAny);
  return Atom{step.first, end};
}

}  // namespace

std::string Term::Text() const { return is_entity ? InQuotes(name) : name; }

absl::StatusOr<Statement> Statement::Parse(std::string_view line) { return LineParser(line).Parse(); }

Statement Statement::Of(const AnyRule& rule, NameOf entity, NameOf relation) {
  const auto literal = [&](const Term& from, Step step, const Term& to) {
    return Literal{step % 2 == 0 ? from : to, std::string(relation(step / 2)), step % 2 == 0 ? to : from};
  };
  const Term x = {"X"}, y = {"Y"};
  if (const auto* const named = std::get_if<EntityRule>(&rule)) {
    const auto end = [&](Atom atom) {
      return atom.entity == Atom::kAny ? Term{"A"} : Term{std::string(entity(atom.entity)), true};
    };
    return {literal(x, named->head.step, end(named->head)), {literal(x, named->body.step, end(named->body))}};
  }
  const auto& [head, body] = std::get<ChainRule>(rule);
  const auto after = [&](size_t steps) {
    return steps == 0 ? x : steps == body.size() ? y : Term{std::string(1, 'A' + steps - 1)};
  };
  Statement statement{literal(x, 2 * head, y)};
  for (size_t i = 0; i < body.size(); ++i)
    statement.conditions.push_back(literal(after(i), body[i], after(i + 1)));
  return statement;
}

absl::StatusOr<AnyRule> Statement::Numbered(NumberOf entity, NumberOf relation) const {
  if (conclusion.head.is_entity || conclusion.tail.is_entity) {
    if (conditions.size() != 1) return HasNoForm();
    const Term& variable = conclusion.head.is_entity ? conclusion.tail : conclusion.head;
    EntityRule rule;
    ASSIGN_OR_RETURN(rule.head, AtomOf(variable, conclusion, entity, relation));
    ASSIGN_OR_RETURN(rule.body, AtomOf(variable, conditions[0], entity, relation));
    if (rule.head == rule.body) return InvalidArgument("the rule concludes its own condition");
    return rule;
  }
  ChainRule chain;
  ASSIGN_OR_RETURN(chain.relation, relation(conclusion.relation));
  std::vector<Term> path = {conclusion.head};
  for (std::vector<Literal> left = conditions; !left.empty();) {
    const auto next = std::ranges::find_if(
        left, [&](const Literal& one) { return one.head == path.back() || one.tail == path.back(); });
    if (next == left.end()) return HasNoForm();
    ASSIGN_OR_RETURN(const auto step, StepFrom(path.back(), *next, relation));
    if (std::ranges::count(path, step.second) > 0) return HasNoForm();
    chain.body.push_back(step.first);
    path.push_back(step.second);
    left.erase(next);
  }
  if (path.back() != conclusion.tail) return HasNoForm();
  if (chain.body == Body{2 * chain.relation}) return InvalidArgument("the rule concludes its own condition");
  return chain;
}

std::string Statement::Text() const {
  return absl::StrCat(
      TextOf(conclusion), " <- ",
      absl::StrJoin(conditions, ", ", [](std::string* text, const Literal& one) { *text += TextOf(one); }));
}

std::string Statement::Sentence() const {
  const auto say = [](std::string* text, const Literal& literal) {
    const auto word = [](const Term& term) {
      return term.is_entity ? absl::StrCat("“", term.name, "”") : term.name;
    };
    absl::StrAppend(text, word(literal.head), " ", literal.relation, " ", word(literal.tail));
  };
  std::string text = absl::StrCat("If ", absl::StrJoin(conditions, " and ", say), ", then ");
  say(&text, conclusion);
  return text + ".";
}

}  // namespace tundish::rules
