#include "services/graph/text/model/annotation.h"

#include <absl/strings/str_split.h>
#include <google/protobuf/util/json_util.h>

#include <set>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "services/graph/json.h"
#include "services/graph/text/tokens.h"

namespace tundish::graph {
namespace {

constexpr size_t kMaxTokens = 300'000, kMaxTextTokens = 300, kMaxTypes = 300;

// Annotators differ in case and spacing.
absl::StatusOr<int> Number(std::string_view type, std::vector<std::string>& types) {
  type = Trimmed(type);
  if (type.empty() || type.size() > kMaxNameBytes)
    return InvalidArgument("a type is missing, or longer than 1,024 bytes");
  size_t place = std::ranges::find(types, type) - types.begin();
  if (place == types.size()) place = std::ranges::find(types, Folded(type), Folded) - types.begin();
  if (place == kMaxTypes) return InvalidArgument("there can be at most 300 types");
  if (place == types.size()) types.emplace_back(type);
  return place + 1;
}

absl::StatusOr<Example> ExampleOf(const v1::AnnotatedText& text, Labels& labels) {
  Example example{.tokens = {text.tokens().begin(), text.tokens().end()}};
  const std::vector<Token> cut = text.tokens().empty() ? Tokenise(text.text()) : std::vector<Token>();
  for (const Token& token : cut) example.tokens.emplace_back(token.text);
  if (example.tokens.empty()) return InvalidArgument("it has neither \"text\" nor \"tokens\"");
  if (std::max<size_t>(example.tokens.size(), text.entities_size()) > kMaxTextTokens)
    return InvalidArgument(
        "a text can have at most 300 words and 300 entities; give a long one sentence by sentence");
  for (const v1::AnnotatedEntity& entity : text.entities()) {
    Span span{entity.start(), entity.end()};
    if (span.start < 0 || span.end <= span.start ||
        span.end > (cut.empty() ? example.tokens.size() : CodePoints(text.text()).size()))
      return InvalidArgument("the entity from ", span.start, " to ", span.end, " is not within the ",
                             cut.empty() ? "tokens" : "text");
    if (!cut.empty()) {
      span.start = std::ranges::upper_bound(cut, entity.start(), {}, &Token::end) - cut.begin();
      span.end = std::ranges::lower_bound(cut, entity.end(), {}, &Token::start) - cut.begin();
      if (span.size() <= 0)
        return InvalidArgument("the entity from ", entity.start(), " to ", entity.end(), " is white space");
    }
    std::vector<std::string_view> path = absl::StrSplit(entity.type(), '/');
    path.resize(std::min<size_t>(path.size(), labels.depth));
    ASSIGN_OR_RETURN(span.type, Number(absl::StrJoin(path, "/"), labels.entities));
    example.annotation.entities.push_back(span);
  }
  for (const v1::AnnotatedRelation& relation : text.relations()) {
    if (std::min(relation.head(), relation.tail()) < 0 ||
        std::max(relation.head(), relation.tail()) >= text.entities_size())
      return InvalidArgument("a relation's head and tail must be places among its ",
                             Counted(text.entities_size(), "entity", "entities"), ", from 0");
    ASSIGN_OR_RETURN(const int type,
                     Number(relation.type().substr(relation.type().rfind('/') + 1), labels.relations));
    example.annotation.relations.push_back({relation.head(), relation.tail(), type});
  }
  return example;
}

template <typename Item>
void Count(const std::set<Item>& annotated, const std::set<Item>& found, v1::MatchScore& score) {
  score.set_annotated(score.annotated() + annotated.size());
  score.set_found(score.found() + found.size());
  score.set_right(score.right() +
                  std::ranges::count_if(found, [&](const Item& item) { return annotated.contains(item); }));
  score.set_precision(score.right() / std::max<double>(1, score.found()));
  score.set_recall(score.right() / std::max<double>(1, score.annotated()));
  score.set_f1(2 * score.right() / std::max<double>(1, score.found() + score.annotated()));
}

using SpanIdentity = std::tuple<int, int, int>;

std::set<SpanIdentity> EntitiesOf(const Annotation& annotation) {
  std::set<SpanIdentity> all;
  for (const Span& span : annotation.entities) all.insert(span.Identity());
  return all;
}

std::set<std::tuple<SpanIdentity, int, SpanIdentity>> RelationsOf(const Annotation& annotation) {
  std::set<std::tuple<SpanIdentity, int, SpanIdentity>> all;
  for (const SpanLink& link : annotation.relations)
    all.emplace(annotation.entities[link.head].Identity(), link.type,
                annotation.entities[link.tail].Identity());
  return all;
}

}  // namespace

absl::StatusOr<std::vector<Example>> ParseExamples(std::string_view lines, Labels& labels) {
  std::vector<Example> examples;
  size_t tokens = 0;
  const std::string json = WithoutComments(lines);
  for (const std::string_view object : SplitObjects(json)) {
    const auto where = [&] {
      return absl::StrCat("line ", 1 + std::count(json.data(), &object.front(), '\n'));
    };
    v1::AnnotatedText text;
    const absl::Status parsed =
        google::protobuf::util::JsonStringToMessage(object, &text, {.ignore_unknown_fields = true});
    if (!parsed.ok())
      return InvalidArgument(where(), " does not start an example as JSON: ", JsonProblem(parsed));
    absl::StatusOr<Example> example = ExampleOf(text, labels);
    if (!example.ok()) return WithContext(example.status(), where());
    tokens += example->tokens.size();
    if (tokens > kMaxTokens) return InvalidArgument("the examples are past the limit of 300,000 words");
    examples.push_back(*std::move(example));
  }
  return examples;
}

void Matches::Add(const Annotation& annotated, const Annotation& found) {
  Count(EntitiesOf(annotated), EntitiesOf(found), entities_);
  Count(RelationsOf(annotated), RelationsOf(found), relations_);
}

}  // namespace tundish::graph
