#include "services/graph/text/reading.h"

#include "common/base/limits.h"
#include "common/base/text.h"
#include "services/graph/text/phrases.h"

namespace tundish::graph {
namespace {

// These order the queue, and are no probabilities: a phrase between two known names is the surest, and each
// new name or hedge takes some off.
constexpr double kPhraseScore = 0.9, kPerNewName = 0.7, kHedge = 0.6, kSameRowScore = 0.7,
                 kSameSentenceScore = 0.5;
// A longer one is read this many tokens at a time.
constexpr size_t kLongestSentence = 300;

}  // namespace

class SentenceReader::Sentence {
 public:
  Sentence(const SentenceReader& reader, std::span<const Token> tokens, v1::Sentence& out)
      : reader_(reader), graph_(reader.graph_), tokens_(tokens), out_(out) {
    std::vector<NameSpan> names = FindNames(graph_, tokens);
    // "a" and "2" are seldom meant as the asset or the id of that name.
    std::erase_if(names, [&](const NameSpan& name) {
      const std::string_view text = TextOf(tokens[name.start], tokens[name.end - 1]);
      return name.entities.size() > 1 || std::ranges::all_of(text, absl::ascii_isdigit) ||
             (text.size() <= 2 && std::ranges::any_of(text, absl::ascii_islower) &&
              graph_.Name(name.entities[0]) != text);
    });
    names_ = LongestNames(std::move(names));
    for (const NameSpan& name : names_) Mention(name);
  }

  void ReadPhrases() {
    for (const Statement& statement : FindStatements(tokens_, names_)) {
      const std::string agent = Mention(statement.agent), problem = Mention(statement.problem);
      double score = kPhraseScore * (statement.hedged ? kHedge : 1);
      for (const NameSpan* end : {&statement.agent, &statement.problem})
        score *= end->entities.empty() ? kPerNewName : 1;
      v1::Finding* finding = statement.kind == Statement::Kind::kCause
                                 ? Find(agent, reader_.cause_, problem, score, statement.cue)
                                 : Find(problem, reader_.remedy_, agent, score, statement.cue);
      if (finding == nullptr) continue;
      finding->set_denied(statement.denied);
      // What is stated in general, or denied as a cause, has not been seen to occur.
      if (statement.denied || statement.hedged) doubted_.insert(agent);
    }
  }

  // A problem occurs on the row's subject, and on the one machine or part that the sentence names.
  void ReadPlaces(std::string_view subject) {
    std::vector<const NameSpan*> problems, places;
    for (const NameSpan& name : names_) {
      const v1::Category category = reader_.meanings_.CategoryOf(name.entities[0]);
      if (category == v1::CATEGORY_PROBLEM && !doubted_.contains(graph_.Name(name.entities[0])))
        problems.push_back(&name);
      if (category == v1::CATEGORY_MACHINE || category == v1::CATEGORY_PART) places.push_back(&name);
    }
    for (const NameSpan* problem : problems) {
      const auto occurs = [&](std::string_view place, double score, std::string_view cue) {
        if (v1::Finding* finding = Find(Mention(*problem), reader_.place_, place, score, cue))
          finding->set_denied(IsDenied(tokens_, *problem));
      };
      if (!subject.empty()) occurs(subject, kSameRowScore, "same row");
      if (places.size() == 1) occurs(Mention(*places[0]), kSameSentenceScore, "same sentence");
    }
  }

  void ReadWith(const TextModel& model) {
    std::vector<std::string> words;
    words.reserve(tokens_.size());
    for (const Token& token : tokens_) words.emplace_back(token.text);
    const Annotation found = model.Annotate(words);
    std::vector<std::string> names;
    std::vector<bool> denied;
    for (const Span& span : found.entities) {
      NameSpan name{span.start, span.end,
                    EntitiesNamed(graph_, TextOf(tokens_[span.start], tokens_[span.end - 1]))};
      if (name.entities.size() > 1) name.entities.clear();
      names.push_back(Mention(name, model.labels().entities[span.type - 1]));
      // The "not" of "not working" is within its entity, and so denies nothing.
      denied.push_back(span.start > 0 && IsNegation(tokens_[span.start - 1]));
    }
    for (const SpanLink& link : found.relations) {
      v1::Finding* finding = Find(names[link.head], {model.labels().relations[link.type - 1]},
                                  names[link.tail], link.probability, "model");
      // That one name is a kind of another holds whatever is said of it.
      if (finding != nullptr && !found.entities[link.head].Holds(found.entities[link.tail]))
        finding->set_denied(denied[link.head] || denied[link.tail]);
    }
  }

 private:
  // Notes it, and returns its entity's name.
  std::string Mention(const NameSpan& name, std::string_view type = "") {
    const int start = tokens_[name.start].start, end = tokens_[name.end - 1].end;
    auto& mentions = *out_.mutable_mentions();
    const auto same = std::ranges::find_if(
        mentions, [&](const v1::Mention& other) { return other.start() == start && other.end() == end; });
    v1::Mention& mention = same == mentions.end() ? *mentions.Add() : *same;
    if (mention.entity().empty()) {
      mention.set_start(start);
      mention.set_end(end);
      mention.set_known(!name.entities.empty());
      mention.set_entity(mention.known() ? std::string(graph_.Name(name.entities[0])) : NewName(name));
      if (const v1::Entity* description = mention.known() ? graph_.Description(name.entities[0]) : nullptr)
        mention.set_type(description->type());
    }
    if (mention.type().empty()) mention.set_type(type);
    return mention.entity();
  }

  // In lower case, but for short capitals such as "PTO" in a sentence that is not all capitals.
  std::string NewName(const NameSpan& name) const {
    const bool shouts = std::ranges::none_of(out_.text(), absl::ascii_islower);
    std::string text;
    for (int at = name.start; at < name.end; ++at) {
      const std::string_view word = tokens_[at].text;
      if (at > name.start && tokens_[at].start > tokens_[at - 1].end) text += ' ';
      text += !shouts && std::ranges::any_of(word.substr(1), absl::ascii_isupper)
                  ? std::string(word)
                  : absl::AsciiStrToLower(word);
    }
    return text;
  }

  // Null if it is no fact, or has been found already.
  v1::Finding* Find(std::string_view from, const Wording& wording, std::string_view to, double score,
                    std::string_view cue) {
    const std::string_view head = wording.reversed ? to : from, tail = wording.reversed ? from : to;
    if (head == tail || std::max(head.size(), tail.size()) > kMaxNameBytes ||
        std::ranges::any_of(out_.findings(), [&](const v1::Finding& other) {
          return other.triple().head() == head && other.triple().relation() == wording.relation &&
                 other.triple().tail() == tail;
        }))
      return nullptr;
    v1::Finding& finding = *out_.add_findings();
    finding.mutable_triple()->set_head(head);
    finding.mutable_triple()->set_relation(wording.relation);
    finding.mutable_triple()->set_tail(tail);
    finding.set_score(score);
    finding.set_cue(cue);
    return &finding;
  }

  const SentenceReader& reader_;
  const snapshot::Snapshot& graph_;
  const std::span<const Token> tokens_;
  v1::Sentence& out_;
  std::vector<NameSpan> names_;
  absl::flat_hash_set<std::string> doubted_;
};

SentenceReader::SentenceReader(const snapshot::Snapshot& graph, const TextModel* model)
    : graph_(graph), model_(model), meanings_(graph) {
  // Of each kind, the relation that the graph uses most.
  absl::flat_hash_map<const Wording*, int> uses;
  for (RelationId id = 0; id < graph.relations().size(); ++id) {
    const snapshot::Relation& relation = graph.relations()[id];
    const auto consider = [&](Wording& wording, bool reversed) {
      if (relation.fact_count <= uses[&wording]) return;
      uses[&wording] = relation.fact_count;
      wording = {relation.name, reversed};
    };
    if (relation.role == v1::RELATION_ROLE_CAUSE_TO_EFFECT ||
        relation.role == v1::RELATION_ROLE_EFFECT_TO_CAUSE)
      consider(cause_, relation.role == v1::RELATION_ROLE_EFFECT_TO_CAUSE);
    if (relation.role == v1::RELATION_ROLE_REMEDY || relation.role == v1::RELATION_ROLE_REMEDY_FOR)
      consider(remedy_, relation.role == v1::RELATION_ROLE_REMEDY_FOR);
    if (meanings_.SenseOf(id).meaning == v1::MEANING_PLACE) consider(place_, meanings_.SenseOf(id).reversed);
  }
}

void SentenceReader::Read(std::string_view subject, v1::Sentence& sentence) const {
  const std::vector<Token> tokens = Tokenise(sentence.text());
  const std::vector<EntityId> subjects = EntitiesNamed(graph_, subject);
  for (size_t start = 0; start < tokens.size(); start += kLongestSentence) {
    Sentence reading(
        *this, std::span(tokens).subspan(start, std::min(kLongestSentence, tokens.size() - start)), sentence);
    reading.ReadPhrases();
    reading.ReadPlaces(subjects.size() == 1 ? graph_.Name(subjects[0]) : subject);
    if (model_ != nullptr) reading.ReadWith(*model_);
  }
  std::ranges::sort(*sentence.mutable_mentions(), {},
                    [](const v1::Mention& mention) { return std::pair(mention.start(), -mention.end()); });
}

}  // namespace tundish::graph
