#include "services/link_prediction/reasons.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/rules/conditions.h"
#include "common/snapshot/paths.h"

namespace tundish::link_prediction {
namespace {

constexpr size_t kRulesSearched = 5, kCasesAnEntity = 40;
constexpr float kLeastConfidence = 0.02, kLeastLikeness = 0.15;
constexpr int kLongestPath = 3;

// For the answers to one query, in the blend's numbers.
class Explainer {
 public:
  Explainer(const Predictor& predictor, const Query& query)
      : predictor_(predictor),
        facts_(predictor.blend().facts()),
        labels_(predictor.blend().labels()),
        query_(query) {}

  Reasons Explain(int32_t answer, std::vector<rules::Reason> rules) const {
    Reasons reasons;
    const Triple link = Triple::Of(query_, answer);
    const bool has_chain = AddRule(link, std::move(rules), reasons);
    AddLikeCase(answer, reasons);
    if (!has_chain) AddPath(link, reasons);
    if (reasons.empty()) AddLastResort(answer, reasons);
    return reasons;
  }

 private:
  std::string_view NameOf(int32_t number) const {
    return predictor_.DisplayName(predictor_.EntityIdOf(number));
  }
  std::string_view RelationOf(int32_t number) const { return predictor_.model().data.relations[number]; }

  // The facts are in the graph's ids.
  void AddInIds(v1::ReasonKind kind, std::string_view opening, std::span<const Triple> facts,
                Reasons& reasons) const {
    const snapshot::Snapshot& graph = predictor_.graph();
    v1::Reason& reason = *reasons.Add();
    reason.set_kind(kind);
    std::vector<std::string> parts;
    for (const Triple& fact : facts) {
      links::FillFact(graph, fact, *reason.add_facts());
      parts.push_back(absl::StrCat(Quoted(graph.DisplayName(fact.head)), " ",
                                   graph.relations()[fact.relation].name, " ",
                                   Quoted(graph.DisplayName(fact.tail))));
    }
    reason.set_text(absl::StrCat(opening, absl::StrJoin(parts, ", and "), "."));
  }

  void Add(v1::ReasonKind kind, std::string_view opening, std::vector<Triple> facts, Reasons& reasons) const {
    for (Triple& fact : facts) fact = predictor_.InIds(fact);
    AddInIds(kind, opening, facts, reasons);
  }

  // Returns whether it added a chain rule, which is also a path.
  bool AddRule(Triple link, std::vector<rules::Reason> rules, Reasons& reasons) const {
    const auto end = rules.begin() + std::min(rules.size(), kRulesSearched);
    std::ranges::partial_sort(rules, end, std::greater(), &rules::Reason::confidence);
    for (const rules::Reason& found : std::span(rules.begin(), end)) {
      if (found.confidence < kLeastConfidence) break;
      const rules::AnyRule rule = rules::RuleOf(found, query_);
      std::vector<Triple> conditions = rules::ConditionsOf(facts_, rule, link);
      const auto* const named = std::get_if<rules::EntityRule>(&rule);
      if (conditions.empty() ||
          (named != nullptr && predictor_.EntityIdOf(named->head.entity) == Predictor::kUnknown))
        continue;
      const rules::Statement statement = rules::Statement::Of(
          rule, [&](int32_t entity) { return NameOf(entity); },
          [&](int32_t relation) { return RelationOf(relation); });
      Add(v1::REASON_KIND_RULE,
          absl::StrFormat("%s (Confidence %.2f.) Here ", statement.Sentence(), found.confidence),
          std::move(conditions), reasons);
      return named == nullptr;
    }
    return false;
  }

  // The recorded fact whose two ends are called most like the link's.
  void AddLikeCase(int32_t answer, Reasons& reasons) const {
    if (labels_ == nullptr) return;
    std::vector<blend::Weighted> givens = {{query_.entity, 1}};
    std::ranges::copy(labels_->Nearest(query_.entity), std::back_inserter(givens));
    float most = kLeastLikeness;
    std::optional<Triple> best;
    for (const auto& [given, cosine] : givens) {
      const auto consider = [&](int32_t other, float likeness) {
        if (likeness <= most) return;
        most = likeness;
        best = rules::TripleOf(given, query_.directed_relation(), other);
      };
      if (facts_.Has(given, query_.directed_relation(), answer)) consider(answer, cosine);
      if (cosine <= most) break;
      const std::span<const int32_t> others =
          facts_.Follow(given, query_.directed_relation()) | std::views::take(kCasesAnEntity);
      for (int i = 0; const auto& overlap : labels_->Compare(others, answer))
        consider(others[i++], cosine * overlap.cosine);
    }
    if (best) Add(v1::REASON_KIND_SIMILAR_CASE, "A like case is recorded: ", {*best}, reasons);
  }

  void AddPath(Triple link, Reasons& reasons) const {
    const Triple ends = predictor_.InIds(link);
    if (predictor_.IsStranger(ends.head) || predictor_.IsStranger(ends.tail) || ends.head == ends.tail)
      return;
    for (const std::vector<snapshot::Hop>& path :
         snapshot::ShortestPaths(predictor_.graph(), ends.head, ends.tail, kLongestPath, 1)) {
      std::vector<Triple> facts;
      facts.reserve(path.size());
      for (int32_t from = ends.head; const auto& [edge, forward] : path)
        facts.push_back(rules::TripleOf(std::exchange(from, edge->other),
                                        2 * edge->relation + (forward ? 0 : 1), edge->other));
      AddInIds(v1::REASON_KIND_PATH, "A path joins them: ", facts, reasons);
    }
  }

  void AddLastResort(int32_t answer, Reasons& reasons) const {
    const std::span<const int32_t> peers = facts_.Follow(answer, rules::Inverse(query_.directed_relation()));
    if (peers.empty())
      return Add(v1::REASON_KIND_LABELS,
                 labels_ == nullptr ? "No recorded fact speaks for it directly"
                                    : "No recorded fact speaks for it; the model goes by the labels",
                 {}, reasons);
    Add(v1::REASON_KIND_SIMILAR_CASE,
        absl::StrCat(Quoted(NameOf(answer)), " has this part in ", Counted(peers.size(), "recorded fact"),
                     ", such as "),
        {rules::TripleOf(peers[0], query_.directed_relation(), answer)}, reasons);
  }

  const Predictor& predictor_;
  const rules::FactIndex& facts_;
  const blend::LabelIndex* const labels_;
  const Query query_;
};

}  // namespace

std::vector<Reasons> Explain(const Predictor& predictor, const Query& query,
                             std::span<const int32_t> answers) {
  if (answers.empty()) return {};
  const Query numbered = predictor.Numbered(Triple::Of(query, answers[0])).Ask(query.wants_head);
  std::vector<int32_t> numbers;
  for (const int32_t answer : answers)
    numbers.push_back(predictor.Numbered(Triple::Of(query, answer)).Answer(query.wants_head));
  std::vector<std::vector<rules::Reason>> rules = predictor.blend().reasoner().ReasonsFor(numbered, numbers);
  const Explainer explainer(predictor, numbered);
  std::vector<Reasons> reasons;
  reasons.reserve(numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i)
    reasons.push_back(explainer.Explain(numbers[i], std::move(rules[i])));
  return reasons;
}

}  // namespace tundish::link_prediction
