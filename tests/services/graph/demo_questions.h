// The model-written questions about the demo graphs, put to a running service. Shared with the benchmarks.
#pragma once

#include <set>

#include "common/base/enum_words.h"
#include "common/base/files.h"
#include "common/base/status.h"
#include "common/client/client.h"
#include "common/table/header.h"
#include "common/table_readers/read_table.h"
#include "tests/support/paths.h"
#include "tundish/graph/v1/mappings.pb.h"
#include "tundish/graph/v1/ontology.pb.h"
#include "tundish/graph/v1/questions.pb.h"

namespace tundish::test {

// `mapping` is a file's name in deploy/mappings, or empty.
inline absl::Status ImportFile(const client::Client& service, const std::string& graph,
                               const std::filesystem::path& file, const std::string& mapping = "") {
  if (!mapping.empty()) {
    graph::v1::SaveMappingRequest save;
    save.mutable_mapping()->set_name(mapping);
    ASSIGN_OR_RETURN(*save.mutable_json(), ReadFile(SourcePath("deploy/mappings/" + mapping + ".json")));
    graph::v1::SaveMappingResponse saved;
    RETURN_IF_ERROR(service.Call(save, saved));
  }
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTableFile(file));
  graph::v1::ImportTableRequest request;
  request.set_graph(graph);
  request.set_mapping(mapping);
  graph::v1::ImportTableResponse report;
  return service.Upload(request, table, report);
}

// As `tundish demo` makes them, but without its trainings.
inline absl::Status ImportDemoGraphs(const client::Client& service) {
  for (const auto& [graph, ending, mapping] :
       std::vector<std::array<std::string, 3>>{{"casting"},
                                               {"casting", "-entities"},
                                               {"mill-motor"},
                                               {"mill-motor", "-entities"},
                                               {"maintenance", "-assets", "asset-register"},
                                               {"maintenance", "-fmea", "fmea"},
                                               {"maintenance", "-orders", "work-orders"}}) {
    RETURN_IF_ERROR(
        ImportFile(service, graph, SourcePath(absl::StrCat("deploy/demo/", graph, ending, ".csv")), mapping));
    graph::v1::SetOntologyRequest request;
    request.set_graph(graph);
    request.set_stock(graph == "casting" ? "casting-defects" : "equipment-faults");
    graph::v1::SetOntologyResponse response;
    RETURN_IF_ERROR(service.Call(request, response));
  }
  return absl::OkStatus();
}

struct QuestionScore {
  int asked = 0, right = 0;
  // Each with what was answered. A confident answer is one that neither asks back nor declines.
  std::vector<std::string> confidently_wrong, missed;
};

// An answer is right if it has the expected outcome and exactly the expected items, with their counts.
inline absl::StatusOr<QuestionScore> ScoreQuestions(const client::Client& service, const std::string& file) {
  ASSIGN_OR_RETURN(const Table table,
                   table_readers::ReadTableFile(SourcePath("tests/services/graph/" + file)));
  QuestionScore score;
  graph::v1::AskResponse answer;
  for (int row = 1; row < table.rows(); ++row) {
    graph::v1::AskRequest request;
    request.set_graph(table.Cell(row, 0));
    if (table.Cell(row, 1) == "yes") *request.mutable_conversation() = answer.conversation();
    request.set_question(table.Cell(row, 2));
    request.set_limit(1000);
    RETURN_IF_ERROR(service.Call(request, answer));
    const bool confident = answer.outcome() == graph::v1::OUTCOME_ANSWERED ||
                           answer.outcome() == graph::v1::OUTCOME_NOTHING_RECORDED;
    std::set<std::string> items;
    for (const graph::v1::AnswerItem& item : answer.items())
      items.insert(item.has_count() ? absl::StrCat(item.entity().name(), "=", item.count())
                                    : item.entity().name());
    const std::set<std::string> expected = absl::StrSplit(table.Cell(row, 4), '|', absl::SkipEmpty());
    ++score.asked;
    if (table.Cell(row, 3) == "unsure"
            ? !confident
            : table.Cell(row, 3) == EnumWord(answer.outcome()) && items == expected) {
      ++score.right;
    } else {
      (confident ? score.confidently_wrong : score.missed)
          .push_back(absl::StrCat(request.question(), " → ", answer.text().substr(0, 150), " ",
                                  absl::StrJoin(items, "|").substr(0, 150)));
    }
  }
  return score;
}

}  // namespace tundish::test
