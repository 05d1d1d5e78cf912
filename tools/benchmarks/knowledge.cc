// Building a graph and asking it: accuracy on real and model-written data, and speed on simulated graphs.
#include <SQLiteCpp/SQLiteCpp.h>

#include "tests/services/graph/demo_questions.h"
#include "tests/services/graph/seeded_duplicates.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tundish/graph/v1/documents.pb.h"

namespace tundish::bench {
namespace {

namespace v1 = graph::v1;

void ReportShare(const std::string& what, double value, std::optional<double> bound) {
  Report({.what = what, .tundish = value, .higher_is_better = true, .bound = bound});
}

absl::Status TextAccuracy(const test::Stack& stack, const client::Client& service) {
  const auto file = [](std::string_view split) {
    return test::DataPath(absl::StrCat("kg/maintie/texts.", split, ".jsonl.gz"));
  };
  ASSIGN_OR_RETURN(
      const double seconds, Seconds([&] {
        return stack.Run({"text", "train", "maintie", file("train"), "--valid", file("valid")}).status();
      }));
  Report({.what = "train a text model on maintie", .unit = "s", .tundish = seconds});
  v1::EvaluateTextModelRequest request;
  request.set_model("maintie");
  ASSIGN_OR_RETURN(*request.mutable_examples(), table_readers::ReadTextFile(file("test")));
  v1::EvaluateTextModelResponse scores;
  RETURN_IF_ERROR(service.Call(request, scores));
  ReportShare("entity F1, maintie test", scores.entities().f1(), 0.85);
  ReportShare("strict relation F1, maintie test", scores.relations().f1(), 0.65);
  return absl::OkStatus();
}

absl::Status FusionAccuracy(const client::Client& service, const std::string& title,
                            const std::filesystem::path& file, int first_row, bool has_targets) {
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTableFile(file));
  std::vector<std::string> names;
  for (int row = first_row; row < table.rows(); ++row) names.emplace_back(table.Cell(row, 0));
  test::FusionScore score;
  // The tests' seeds, from 1 to 5, were used to choose the weights.
  for (uint32_t seed = 101; seed <= 110; ++seed)
    RETURN_IF_ERROR(test::AddFusionScore(service, absl::StrCat(title, seed), names, seed, score));
  ReportShare(absl::StrCat("fusion recall, ", score.seeded, " seeded twins of ", title, " names"),
              score.recall(), has_targets ? std::optional(0.9) : std::nullopt);
  ReportShare("fusion precision, the same", score.precision(),
              has_targets ? std::optional(0.95) : std::nullopt);
  return absl::OkStatus();
}

absl::Status Accuracy() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "graph"}));
  ASSIGN_OR_RETURN(const client::Client service, stack->Connect("graph"));
  RETURN_IF_ERROR(TextAccuracy(*stack, service));
  RETURN_IF_ERROR(FusionAccuracy(service, "maintie", test::DataPath("kg/maintie/entities.tsv.gz"), 0, true));
  RETURN_IF_ERROR(
      FusionAccuracy(service, "casting", test::SourcePath("deploy/demo/casting-entities.csv"), 1, false));
  RETURN_IF_ERROR(test::ImportDemoGraphs(service));
  for (const std::string file : {"questions.csv", "more-questions.csv"}) {
    ASSIGN_OR_RETURN(const test::QuestionScore score, test::ScoreQuestions(service, file));
    ReportShare(absl::StrCat("right of the ", score.asked, " in ", file), score.right, 0.9 * score.asked);
    Report({.what = "confident and not as expected",
            .tundish = static_cast<double>(score.confidently_wrong.size()),
            .bound = file == "questions.csv" ? std::optional(0.0) : std::nullopt});
  }
  return absl::OkStatus();
}

// Real work orders through the command line, and one question through each interface.
absl::Status Interfaces() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "graph"}));
  ASSIGN_OR_RETURN(const client::Client service, stack->Connect("graph"));
  const std::string orders = test::DataPath("kg/excavator-work-orders/orders.csv.gz"),
                    question = "Which parts fail most on D?";
  RETURN_IF_ERROR(
      stack->Run({"mappings", "save", "orders", test::SourcePath("deploy/mappings/excavator-orders.json")})
          .status());
  RETURN_IF_ERROR(
      stack->Run({"text", "train", "m", test::DataPath("kg/maintie/texts.train.jsonl.gz")}).status());
  for (const auto& [what, command] : std::vector<std::pair<std::string, std::vector<std::string>>>{
           {"import 5,485 work orders through a mapping",
            {"graph", "import", "g", orders, "--mapping", "orders"}},
           {"count an excavator's parts, command line", {"ask", "g", question}},
           {"read their texts with a model",
            {"text", "read", "g", orders, "--column", "OriginalShorttext", "--subject", "Asset", "--model",
             "m"}},
           {"accept every finding", {"review", "accept", "g", "--all"}},
           {"find duplicates among them", {"graph", "duplicates", "g"}}}) {
    ASSIGN_OR_RETURN(const double seconds, Seconds([&] { return stack->Run(command).status(); }));
    Report({.what = what, .unit = "ms", .tundish = 1000 * seconds});
  }
  v1::AskRequest request;
  request.set_graph("g");
  request.set_question(question);
  v1::AskResponse response;
  ASSIGN_OR_RETURN(const double seconds, MedianSeconds(21, [&] { return service.Call(request, response); }));
  Report({.what = "count an excavator's parts, gRPC", .unit = "ms", .tundish = 1000 * seconds});
  return absl::OkStatus();
}

// Simulated: names of two or three made-up words, of which a few are common, from a vocabulary that grows
// with the graph. One name in a hundred is an earlier one with a typo.
std::vector<std::string> SimulatedNames(int count) {
  std::mt19937 random(count);
  std::vector<std::string> words(count / 20);
  for (std::string& word : words) {
    for (int syllables = 3 + random() % 2; syllables > 0; --syllables)
      word += {"bcdfghklmnprstvz"[random() % 16], "aeiou"[random() % 5]};
  }
  const auto any_word = [&] {
    return words[std::pow(std::generate_canonical<double, 32>(random), 2) * (words.size() - 1)];
  };
  std::vector<std::string> names;
  for (absl::flat_hash_set<std::string> seen; names.size() < count;) {
    std::string name = names.size() % 100 == 99 ? test::WithTypo(names[random() % names.size()], random)
                                                : absl::StrCat(any_word(), " ", any_word(),
                                                               random() % 2 == 0 ? "" : " " + any_word());
    if (name == Trimmed(name) && seen.insert(name).second) names.push_back(std::move(name));
  }
  return names;
}

// Each entity has two causes among the earlier ones.
absl::Status ImportSimulated(const client::Client& service, const std::string& graph,
                             const std::vector<std::string>& names) {
  std::mt19937 random(1);
  std::vector<Column> columns = {Column("head"), Column("relation"), Column("tail")};
  for (size_t fact = 2; fact < 2 * names.size(); ++fact) {
    columns[0].AddText(names[random() % (fact / 2)]);
    columns[1].AddText("causes");
    columns[2].AddText(names[fact / 2]);
  }
  ASSIGN_OR_RETURN(const Table table, Table::Make("simulated.csv", std::move(columns)));
  v1::ImportTableRequest request;
  request.set_graph(graph);
  v1::ImportTableResponse response;
  return service.Upload(request, table, response);
}

// A name with one letter doubled.
std::string Mistyped(std::string name) { return name.insert(3, 1, name[3]); }

// SQLite's trigram index, asked for the names with any of the query's trigrams, best first.
absl::StatusOr<double> TrigramSearchSeconds(const std::vector<std::string>& names) {
  SQLite::Database database(":memory:", SQLite::OPEN_READWRITE);
  database.exec("CREATE VIRTUAL TABLE names USING fts5(name, tokenize = 'trigram'); BEGIN");
  SQLite::Statement insert(database, "INSERT INTO names VALUES (?)");
  for (const std::string& name : names) {
    insert.bind(1, name);
    insert.exec();
    insert.reset();
  }
  database.exec("COMMIT");
  size_t next = 0;
  return MedianSeconds(21, [&] {
    const std::string typed = Mistyped(names[next += 997]);
    std::vector<std::string> trigrams;
    for (size_t at = 0; at + 3 <= typed.size(); ++at)
      trigrams.push_back(absl::StrCat("\"", typed.substr(at, 3), "\""));
    SQLite::Statement search(database, "SELECT name FROM names WHERE names MATCH ? ORDER BY rank LIMIT 10");
    search.bind(1, absl::StrJoin(trigrams, " OR "));
    return search.executeStep() ? absl::OkStatus() : absl::InternalError("the peer found nothing");
  });
}

// Seconds by what was timed, in order.
using Timings = std::vector<std::pair<std::string, double>>;

absl::StatusOr<Timings> TimeAt(const client::Client& service, const std::vector<std::string>& names) {
  const std::string graph = absl::StrCat("g", names.size());
  RETURN_IF_ERROR(ImportSimulated(service, graph, names));
  size_t next = 0;
  const auto search = [&]() -> absl::Status {
    v1::SearchEntitiesRequest request;
    request.set_graph(graph);
    request.set_query(Mistyped(names[next += 997]));
    v1::SearchEntitiesResponse response;
    RETURN_IF_ERROR(service.Call(request, response));
    const bool found =
        std::ranges::count(response.matches(), names[next], &v1::EntityMatch::matched_text) > 0;
    return found ? absl::OkStatus() : absl::InternalError("the search missed " + request.query());
  };
  const auto ask = [&](bool mistyped) -> absl::Status {
    v1::AskRequest request;
    request.set_graph(graph);
    next += 997;
    request.set_question(absl::StrCat("What causes ", mistyped ? Mistyped(names[next]) : names[next], "?"));
    v1::AskResponse response;
    RETURN_IF_ERROR(service.Call(request, response));
    return response.items().empty() ? absl::InternalError("no answer to " + request.question())
                                    : absl::OkStatus();
  };
  const auto fuse = [&]() -> absl::Status {
    v1::FindDuplicatesRequest request;
    request.set_graph(graph);
    request.set_validate_only(true);
    v1::FindDuplicatesResponse response;
    RETURN_IF_ERROR(service.Call(request, response));
    return response.total_size() > names.size() / 200 ? absl::OkStatus()
                                                      : absl::InternalError("fusion missed most twins");
  };
  const auto check = [&] {
    v1::CheckGraphRequest request;
    request.set_graph(graph);
    v1::CheckGraphResponse response;
    return service.Call(request, response);
  };
  Timings timings;
  for (const auto& [what, runs, work] :
       std::vector<std::tuple<std::string, int, std::function<absl::Status()>>>{
           {"first search, which builds the index", 1, search},
           {"search with a typo", 21, search},
           {"question", 21, [&] { return ask(false); }},
           {"question with a typo", 21, [&] { return ask(true); }},
           {"fusion", 1, fuse},
           {"checks", 1, check}}) {
    ASSIGN_OR_RETURN(timings.emplace_back(what, 0).second, MedianSeconds(runs, work));
  }
  return timings;
}

absl::Status Scale() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "graph"}));
  ASSIGN_OR_RETURN(const client::Client service, stack->Connect("graph"));
  const std::vector<std::string> fewer = SimulatedNames(100'000);
  ASSIGN_OR_RETURN(const Timings small, TimeAt(service, fewer));
  ASSIGN_OR_RETURN(const double peer, TrigramSearchSeconds(fewer));
  Report({.what = "search with a typo, 100,000 simulated entities",
          .unit = "ms",
          .tundish = 1000 * small[1].second,
          .peer_name = "SQLite FTS5 trigrams, in process",
          .peer = 1000 * peer,
          .wanted_advantage = 2});
  ASSIGN_OR_RETURN(const Timings large, TimeAt(service, SimulatedNames(1'000'000)));
  for (size_t i = 0; i < small.size(); ++i) {
    Report({.what = large[i].first + ", a million simulated entities",
            .unit = "ms",
            .tundish = 1000 * large[i].second});
    Report({.what = "  times as long as with 100,000",
            .tundish = large[i].second / small[i].second,
            .bound = 20});
  }
  return absl::OkStatus();
}

const bool registered = Register("knowledge-accuracy", Accuracy) &&
                        Register("knowledge-interfaces", Interfaces) && Register("knowledge-scale", Scale);

}  // namespace
}  // namespace tundish::bench
