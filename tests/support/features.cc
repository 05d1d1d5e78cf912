#include "tests/support/features.h"

#include <absl/strings/escaping.h>
#include <google/protobuf/json/json.h>
#include <google/protobuf/text_format.h>

#include "common/base/rpc_methods.h"
#include "common/base/status.h"
#include "common/table/table_stream.h"
#include "common/table_readers/read_table.h"

namespace tundish::test {
namespace {

namespace pb = google::protobuf;

struct Spec {
  std::string name;
  std::string_view process;
  std::string method, request;
  // Its table, which is also the command's last argument.
  std::string file;
  std::vector<std::string> command;
};

std::vector<Spec> GraphSpecs(const Works& works, const std::string& report) {
  const std::string &cause = works.cause(), &defect = works.defect();
  const std::string question = "what causes " + defect + "?";
  // clang-format off
  return {
      {"graph import, dry run", "graph", "ImportTable", "graph: 'new' validate_only: true", "facts.csv",
       {"graph", "import", "new", "--dry-run"}},
      {"graph export", "graph", "ExportTable", "graph: 'g'", "", {"graph", "export", "g"}},
      {"graph add", "graph", "EditFacts", "graph: 'edited' add { head: 'a' relation: 'causes' tail: 'b' }", "",
       {"graph", "add", "edited", "a", "causes", "b"}},
      {"graph search", "graph", "SearchEntities", "graph: 'g' query: 'craked nozle'", "",
       {"graph", "search", "g", "craked nozle"}},
      {"graph neighbours", "graph", "ListNeighbours", "graph: 'g' entity: '" + defect + "'", "",
       {"graph", "neighbours", "g", defect}},
      {"graph paths", "graph", "FindPaths", "graph: 'g' start: '" + cause + "' end: '" + defect + "'", "",
       {"graph", "paths", "g", cause, defect}},
      {"graph check", "graph", "CheckGraph", "graph: 'g'", "", {"graph", "check", "g"}},
      {"graph duplicates", "graph", "FindDuplicates", "graph: 'g' validate_only: true", "",
       {"graph", "duplicates", "g", "--dry-run"}},
      {"ontology propose", "graph", "ProposeOntology", "graph: 'g'", "", {"ontology", "propose", "g"}},
      {"ask", "graph", "Ask", "graph: 'g' question: '" + question + "'", "", {"ask", "g", question}},
      {"text read", "graph", "AddDocument",
       "graph: 'g' name: 'report.txt' validate_only: true text: '" + absl::CEscape(report) + "'", "",
       {"text", "read", "g", works.File("report.txt"), "--dry-run"}},
      {"units import, again", "graph", "ImportUnits", "", "same-units.csv", {"units", "import"}},
      {"units show", "graph", "GetUnit", "id: 'SIM-S00006-1'", "", {"units", "show", "SIM-S00006-1"}},
      {"units trace", "graph", "TraceUnits", "id: 'SIM-H00006'", "", {"units", "trace", "SIM-H00006"}},
      {"units associations", "graph", "FindAssociations", "defect: 'centre segregation'", "",
       {"units", "associations", "centre segregation"}},
      {"causes", "link_prediction", "FindRootCauses", "graph: 'g' defect: '" + defect + "'", "",
       {"causes", "g", defect}},
      {"links predict", "link_prediction", "PredictLinks", "graph: 'g'", "queries.csv", {"links", "predict", "g"}},
      {"links score", "link_prediction", "ScoreTriples", "graph: 'g'", "triples.csv", {"links", "score", "g"}},
      {"rules predict", "reasoning_evaluator", "PredictByRules", "graph: 'g'", "queries.csv",
       {"rules", "predict", "g"}},
      {"rules list", "reasoning_evaluator", "ListRules", "graph: 'g'", "", {"rules", "list", "g"}},
      {"rule exchange", "rule_miner", "ExchangeRules",
       "contributor: 'a' relations: ['causes', 'remedy'] rules { head: 0 body: [0, 0] share: 1 } count: 5 max_length: 3"}};
}

std::vector<Spec> ModelSpecs() {
  return {
      {"property predict", "property", "PredictProperties", "model: 'g'", "new-coils.csv", {"property", "predict", "g"}},
      {"property explain", "property", "PredictProperties", "model: 'g' explain: true similar: 5", "new-coil.csv",
       {"property", "explain", "g"}},
      {"property design", "property", "DesignCoil",
       "model: 'g' adjustable { input: 'Mn' } limits { target: 'yield_mpa' minimum: 380 }", "new-coil.csv",
       {"property", "design", "g", "--adjust", "Mn", "--limit", "yield_mpa=380:"}},
      {"property metallurgy", "property", "ComputeMetallurgy", "", "new-coils.csv", {"property", "metallurgy"}},
      {"diagnosis predict", "diagnosis", "Diagnose", "model: 'g'", "new-cases.csv", {"diagnosis", "predict", "g"}},
      {"diagnosis vibration", "diagnosis", "AnalyseVibration", "rpm: 1480 bearing: '12,18,105'", "vibration.csv",
       {"diagnosis", "vibration", "--rpm", "1480", "--bearing", "12,18,105"}},
      {"failure predict", "diagnosis", "PredictFailures", "model: 'motors'", "new-motors.csv",
       {"failure", "predict", "motors"}},
      {"failure report", "diagnosis", "ReportReadings", "model: 'motors'", "new-motors.csv",
       {"failure", "report", "motors"}},
      {"units causes", "diagnosis", "RankUnitCauses",
       "graph: 'caster' cases { defect: 'centre segregation' values { numbers { key: 'superheat_c' value: 40 } } }", "",
       {"units", "causes", "caster", "SIM-S00006-1", "--defect", "centre segregation"}},
      {"route recommend", "route", "RecommendRoutes", "model: 'g'", "new-routes.csv", {"route", "recommend", "g"}}};
  // clang-format on
}

absl::StatusOr<Feature> Make(const Works& works, Spec spec) {
  const pb::Descriptor& type = *pb::DescriptorPool::generated_pool()->FindMessageTypeByName(
      absl::StrCat("tundish.", spec.process, ".v1.", spec.method, "Request"));
  const pb::MethodDescriptor& method = MethodTaking(type);
  const std::shared_ptr<pb::Message> request(Prototype(type).New());
  if (!pb::TextFormat::ParseFromString(spec.request, request.get())) return InvalidArgument(spec.request);
  Table table;
  if (!spec.file.empty()) {
    ASSIGN_OR_RETURN(table, table_readers::ReadTableFile(works.File(spec.file)));
    table.ToProto(TableIn(*request));
    spec.command.push_back(works.File(spec.file));
  }
  std::string json;
  RETURN_IF_ERROR(pb::json::MessageToJsonString(*request, &json));
  if (method.client_streaming()) TableIn(*request).Clear();
  return Feature{std::move(spec.name),
                 spec.process,
                 request,
                 std::make_shared<Table>(method.client_streaming() ? std::move(table) : Table()),
                 absl::StrCat("/api/", spec.process, "/", method.service()->name(), "/", method.name()),
                 std::move(json),
                 std::move(spec.command)};
}

}  // namespace

absl::Status Send(const client::Client& client, const pb::Message& request, const Table& table,
                  pb::Message& response, const client::CallOptions& options) {
  const pb::MethodDescriptor& method = MethodTaking(*request.GetDescriptor());
  if (method.server_streaming()) return client.Download(request, response, absl::OkStatus, options);
  if (method.client_streaming() && table.width() > 0) return client.Upload(request, table, response, options);
  return client.Call(request, response, options);
}

absl::Status Feature::Call(const client::Client& client, const client::CallOptions& options) const {
  pb::Arena arena;
  pb::Message& response = *Prototype(*MethodTaking(*request->GetDescriptor()).output_type()).New(&arena);
  return Send(client, *request, *table, response, options);
}

absl::Status Feature::Post(HttpCaller& gateway) const {
  const Reply reply = gateway.Post(http_path, http_body);
  if (reply.status == 200) return absl::OkStatus();
  if (reply.status == 0) return absl::UnavailableError("the connection ended without an answer");
  return reply.status == 429 ? absl::ResourceExhaustedError(reply.body) : absl::UnknownError(reply.body);
}

absl::StatusOr<std::vector<Feature>> FeaturesOf(const Works& works) {
  ASSIGN_OR_RETURN(const std::string report, ReadFile(works.File("report.txt")));
  std::vector<Feature> features;
  for (const std::vector<Spec>& specs : {GraphSpecs(works, report), ModelSpecs()}) {
    for (const Spec& spec : specs) {
      ASSIGN_OR_RETURN(features.emplace_back(), Make(works, spec));
    }
  }
  return features;
}

const Feature& Named(const std::vector<Feature>& features, std::string_view name) {
  const auto found = std::ranges::find(features, name, &Feature::name);
  if (found == features.end()) std::abort();
  return *found;
}

}  // namespace tundish::test
