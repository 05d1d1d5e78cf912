#include "tests/stress/writers.h"

#include "tests/support/features.h"
#include "tests/support/fixtures.h"
#include "tundish/common/v1/audit.pb.h"
#include "tundish/common/v1/datasets.pb.h"
#include "tundish/common/v1/jobs.pb.h"
#include "tundish/common/v1/models.pb.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"
#include "tundish/graph/v1/graph_service.pb.h"
#include "tundish/graph/v1/units.pb.h"
#include "tundish/property/v1/property.pb.h"

namespace tundish::test {
namespace {

namespace shared = common::v1;
namespace graphs = graph::v1;
using client::Client;

const client::CallOptions kPatient = {.retry_for = absl::Minutes(1)};

template <typename Response, typename Request>
Response Get(const Client& client, const std::string& request, const Table& table = {}) {
  Response response;
  Must(Send(client, Proto<Request>(request), table, response, kPatient));
  return response;
}

template <typename Response, typename Request>
Response AllPages(const Client& client, const std::string& request = "") {
  Response all;
  do {
    const auto page = Get<Response, Request>(
        client, absl::StrCat(request, " page_size: 1000 page_token: '", all.next_page_token(), "'"));
    all.MergeFrom(page);
    all.set_next_page_token(page.next_page_token());
  } while (!all.next_page_token().empty());
  return all;
}

template <typename Request>
Write WriteOf(const std::string& request, Table table = {}, int size = 1) {
  return {std::make_shared<Request>(Proto<Request>(request)), std::move(table), size};
}

// "w17-3" is a thing of write 17.
std::string Mark(int number, int thing) { return absl::StrCat("w", number, "-", thing); }

void CountMark(std::string_view text, std::map<int, int>& counts) {
  int number = 0;
  if (text.starts_with('w') && absl::SimpleAtoi(text.substr(1, text.find('-') - 1), &number))
    ++counts[number];
}

void CountMarks(const Table& table, std::map<int, int>& counts) {
  for (int row = 0; row < table.rows(); ++row) CountMark(table.Cell(row, 0), counts);
}

// Now and then it has 5 MB, which the store takes in several transactions.
Rows MarkedRows(std::vector<std::string> header, const std::string& second, int number,
                std::mt19937& random) {
  const bool large = random() % 60 == 0;
  Rows rows = {std::move(header)};
  for (int i = large ? 5'000 : 1 + random() % 30; i > 0; --i)
    rows.push_back({Mark(number, i), second, absl::StrCat("note ", i, std::string(large ? 1'000 : 1, 'x'))});
  return rows;
}

Table Cases() {
  Rows rows = {{"case", "fault", "note", "noise"}};
  for (int i = 0; i < 40; ++i)
    rows.push_back({absl::StrCat("c", i), i % 2 == 0 ? "bearing" : "seal", "", i % 4 == 0 ? "yes" : "no"});
  return TableOf(rows);
}

Write DiagnosisTraining(const std::string& model) {
  return WriteOf<diagnosis::v1::TrainDiagnosisModelRequest>(
      "model: '" + model + "' settings { causes: 'fault' ignore: ['case', 'note'] retrain_after: 0 }",
      Cases());
}

Write PropertyTraining(const std::string& model) {
  Rows rows = {{"C", "Mn", "speed", "strength"}};
  for (int i = 0; i < 40; ++i) {
    rows.push_back({absl::StrCat(0.05 + i * 0.003), absl::StrCat(0.5 + i % 7 * 0.1), absl::StrCat(5 + i % 5),
                    absl::StrCat(300 + 2 * i + i % 7 * 9 + i * i % 23)});
  }
  return WriteOf<property::v1::TrainPropertyModelRequest>(
      "model: '" + model + "' settings { targets: 'strength' }", TableOf(rows));
}

void TrainDiagnosis(const Client& client, const std::string& model) {
  const Write write = DiagnosisTraining(model);
  diagnosis::v1::TrainDiagnosisModelResponse response;
  Must(Send(client, *write.request, write.table, response, kPatient));
  AwaitJobs(client);
}

class Imports : public Writer {
 public:
  Imports() : Writer("imports", "graph", 1, 20) {}

  Write Make(const Client&, int number, std::mt19937& random) override {
    const Rows rows = MarkedRows({"head", "relation", "tail"}, "causes", number, random);
    return WriteOf<graphs::ImportTableRequest>(absl::StrCat("graph: 'imports", number / 25, "'"),
                                               TableOf(rows, absl::StrCat(number, ".csv")), rows.size() - 1);
  }

  std::map<int, int> Stored(const Client& client) override {
    std::map<int, int> counts;
    const auto listed = AllPages<graphs::ListGraphsResponse, graphs::ListGraphsRequest>(client);
    for (const graphs::Graph& graph : listed.graphs()) {
      // A fact that was imported twice would have two sources.
      graphs::ExportTableResponse first;
      const auto request =
          Proto<graphs::ExportTableRequest>("content: EXPORT_CONTENT_SOURCES graph: '" + graph.name() + "'");
      CountMarks(Must(client.DownloadTable(request, first, kPatient)), counts);
    }
    return counts;
  }
};

class UnitImports : public Writer {
 public:
  UnitImports() : Writer("unit imports", "graph", 1, 20) {}

  Write Make(const Client&, int number, std::mt19937& random) override {
    const Rows rows = MarkedRows({"id", "kind", "note"}, "coil", number, random);
    return WriteOf<graphs::ImportUnitsRequest>("", TableOf(rows), rows.size() - 1);
  }

  std::map<int, int> Stored(const Client& client) override {
    std::map<int, int> counts;
    const auto listed = AllPages<graphs::ListUnitsResponse, graphs::ListUnitsRequest>(client);
    for (const auto& unit : listed.units()) CountMark(unit.id(), counts);
    return counts;
  }
};

class Appends : public Writer {
 public:
  Appends() : Writer("appends", "diagnosis", 1, 20) {}

  void Prepare(const Client& client) override {
    TrainDiagnosis(client, "appended");
    dataset_ = "dataset: '" +
               Get<shared::ListDatasetsResponse, shared::ListDatasetsRequest>(client, "model: 'appended'")
                   .datasets(0)
                   .name() +
               "'";
  }

  Write Make(const Client&, int number, std::mt19937& random) override {
    Rows rows = MarkedRows({"case", "fault", "note"}, "seal", number, random);
    for (auto& row : rows) row.emplace_back(&row == rows.data() ? "noise" : "no");
    return WriteOf<shared::AppendRowsRequest>(dataset_, TableOf(rows, absl::StrCat(number, ".csv")),
                                              rows.size() - 1);
  }

  std::map<int, int> Stored(const Client& client) override {
    std::map<int, int> counts;
    shared::DownloadDatasetResponse first;
    CountMarks(Must(client.DownloadTable(Proto<shared::DownloadDatasetRequest>(dataset_), first, kPatient)),
               counts);
    return counts;
  }

 private:
  std::string dataset_;
};

// Each trains a model of its own, which must end with one version that loads, and one dataset.
class Trainings : public Writer {
 public:
  Trainings(std::string_view process, double share_of_rounds, Write (*training)(const std::string&))
      : Writer(absl::StrCat(process, " trainings"), process, share_of_rounds, 1), training_(training) {}

  Write Make(const Client&, int number, std::mt19937&) override { return training_(Mark(number, 0)); }

  std::map<int, int> Stored(const Client& client) override {
    std::map<int, int> versions, datasets;
    const auto listed = AllPages<shared::ListModelVersionsResponse, shared::ListModelVersionsRequest>(client);
    for (const shared::ModelVersion& version : listed.versions()) {
      if (!version.model().starts_with('w')) continue;
      CountMark(version.model(), versions);
      EXPECT_TRUE(version.live()) << version.name();
      // Promotion loads it and checks its checksum.
      Get<shared::PromoteModelVersionResponse, shared::PromoteModelVersionRequest>(
          client, absl::StrCat("model: '", version.model(), "' version: ", version.version()));
    }
    const auto stored = AllPages<shared::ListDatasetsResponse, shared::ListDatasetsRequest>(client);
    for (const shared::Dataset& dataset : stored.datasets()) CountMark(dataset.model(), datasets);
    EXPECT_EQ(datasets, versions) << name;
    return versions;
  }

 private:
  Write (*const training_)(const std::string&);
};

// Each promotes the version that is not live. It counts as stored if that is live when the next one begins.
class Promotions : public Writer {
 public:
  Promotions() : Writer("promotions", "diagnosis", 1, 40) {}

  void Prepare(const Client& client) override {
    for (int version = 0; version < 2; ++version) TrainDiagnosis(client, "promoted");
  }

  Write Make(const Client& client, int number, std::mt19937&) override {
    wanted_ = 3 - LookAtLive(client);
    last_ = number;
    return WriteOf<shared::PromoteModelVersionRequest>(absl::StrCat("model: 'promoted' version: ", wanted_));
  }

  std::map<int, int> Stored(const Client& client) override {
    LookAtLive(client);
    return stored_;
  }

 private:
  int LookAtLive(const Client& client) {
    const int live =
        Get<shared::GetModelVersionResponse, shared::GetModelVersionRequest>(client, "model: 'promoted'")
            .version()
            .version();
    if (live == wanted_) stored_[last_] = 1;
    return live;
  }

  int wanted_ = 0, last_ = 0;
  std::map<int, int> stored_;
};

}  // namespace

std::vector<std::unique_ptr<Writer>> AllWriters() {
  std::vector<std::unique_ptr<Writer>> writers;
  writers.push_back(std::make_unique<Imports>());
  writers.push_back(std::make_unique<UnitImports>());
  writers.push_back(std::make_unique<Appends>());
  writers.push_back(std::make_unique<Promotions>());
  writers.push_back(std::make_unique<Trainings>("diagnosis", 0.7, DiagnosisTraining));
  writers.push_back(std::make_unique<Trainings>("property", 0.4, PropertyTraining));
  return writers;
}

int AwaitJobs(const Client& client) {
  const auto list = [&] { return AllPages<shared::ListJobsResponse, shared::ListJobsRequest>(client); };
  while (!std::ranges::all_of(list().jobs(), &shared::Job::has_end_time))
    absl::SleepFor(absl::Milliseconds(100));
  int repeated = 0;
  const shared::ListJobsResponse ended = list();
  for (const shared::Job& job : ended.jobs()) {
    EXPECT_EQ(job.state(), shared::JOB_STATE_SUCCEEDED) << job.name() << ": " << job.message();
    repeated += job.attempts() > 1;
  }
  return repeated;
}

std::vector<std::string> AuditedIds(const Client& client) {
  std::vector<std::string> ids;
  const auto trail = AllPages<shared::ListWritesResponse, shared::ListWritesRequest>(client);
  for (const shared::Write& write : trail.writes()) ids.push_back(write.request_id());
  return ids;
}

}  // namespace tundish::test
