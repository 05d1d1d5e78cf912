// An MES's day with Tundish: send a coil, predict its properties, route it, and report its lab result.
//
//   mes-day HOST PORT COIL_ID    with the gateway's port, and a token in TUNDISH_TOKEN
//
// It needs only gRPC and the code that protoc makes from protos/. It uses the demo's models, and its coil is
// simulated.
#include <grpcpp/grpcpp.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "tundish/common/v1/datasets.grpc.pb.h"
#include "tundish/graph/v1/units.grpc.pb.h"
#include "tundish/property/v1/property.grpc.pb.h"
#include "tundish/route/v1/route.grpc.pb.h"

namespace {

namespace common = tundish::common::v1;
namespace graph = tundish::graph::v1;
namespace property = tundish::property::v1;
namespace route = tundish::route::v1;
using Channel = std::shared_ptr<grpc::Channel>;

// gRPC waits for a service that is restarting, and repeats a call that was cut off. That is safe, because
// every write below has a request_id.
constexpr char kServiceConfig[] = R"({"methodConfig": [{
  "name": [{}], "timeout": "60s", "waitForReady": true,
  "retryPolicy": {"maxAttempts": 5, "initialBackoff": "0.2s", "maxBackoff": "5s", "backoffMultiplier": 2,
                  "retryableStatusCodes": ["UNAVAILABLE", "ABORTED", "RESOURCE_EXHAUSTED"]}}]})";

Channel Connect(const std::string& host, int port) {
  grpc::ChannelArguments arguments;
  arguments.SetServiceConfigJSON(kServiceConfig);
  // Off loopback, use grpc::SslCredentials.
  return grpc::CreateCustomChannel(host + ":" + std::to_string(port), grpc::InsecureChannelCredentials(),
                                   arguments);
}

// Each call needs a context of its own.
std::unique_ptr<grpc::ClientContext> WithToken() {
  auto context = std::make_unique<grpc::ClientContext>();
  context->AddMetadata("authorization", std::string("Bearer ") + std::getenv("TUNDISH_TOKEN"));
  return context;
}

void Check(const grpc::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.error_message());
}

// The coil is slit from one of the demo's, so it inherits that one's readings and its heat's chemistry.
common::Record Send(const Channel& channel, const std::string& id) {
  const auto units = graph::UnitService::NewStub(channel);
  graph::RecordUnitsRequest report;
  report.set_request_id("slit " + id);
  graph::Unit& coil = *report.add_units();
  coil.set_id(id);
  coil.set_kind("coil");
  coil.add_parents("SIM-C00003-1");
  (*coil.mutable_readings())["width_mm"] = 1100;
  coil.set_simulated(true);
  graph::RecordUnitsResponse recorded;
  Check(units->RecordUnits(WithToken().get(), report, &recorded));
  std::printf("new units: %d\n", recorded.changes().created());

  graph::GetUnitRequest lookup;
  lookup.set_id(id);
  graph::GetUnitResponse found;
  Check(units->GetUnit(WithToken().get(), lookup, &found));
  // With its id, the answers are logged, to be joined with the lab result.
  found.mutable_values()->set_id(id);
  return found.values();
}

void Predict(const Channel& channel, const common::Record& values) {
  property::PredictPropertiesRequest question;
  question.set_model("strip");
  *question.add_coils() = values;
  property::PredictPropertiesResponse answer;
  Check(property::PropertyService::NewStub(channel)->PredictProperties(WithToken().get(), question, &answer));
  const property::CoilPrediction& prediction = answer.predictions(0);
  if (!prediction.error().empty()) throw std::runtime_error(prediction.error());
  for (const property::PropertyPrediction& one : prediction.properties())
    std::printf("%s: %.0f (%.0f to %.0f)\n", one.target().c_str(), one.value(), one.lower(), one.upper());
  if (prediction.has_conformance())
    std::printf("verdict: %s\n", property::Verdict_Name(prediction.conformance().verdict()).c_str());
}

void Route(const Channel& channel, const common::Record& values) {
  route::RecommendRoutesRequest fork;
  fork.set_model("finishing");
  fork.set_at("Hot mill");
  *fork.add_units() = values;
  route::RecommendRoutesResponse answer;
  Check(route::RouteService::NewStub(channel)->RecommendRoutes(WithToken().get(), fork, &answer));
  const route::Recommendation& advice = answer.recommendations(0);
  if (!advice.error().empty()) throw std::runtime_error(advice.error());
  std::string path;
  for (const std::string& aggregate : advice.route()) path += (path.empty() ? "" : " > ") + aggregate;
  std::printf("route: %s\n", path.c_str());
}

void ReportLabResult(const Channel& channel, const std::string& id) {
  common::RecordOutcomesRequest result;
  result.set_model("strip");
  result.set_request_id("lab " + id);
  common::Table& table = *result.mutable_table();
  table.set_total_rows(1);
  table.add_columns()->set_name("id");
  table.mutable_columns(0)->add_texts(id);
  table.add_columns()->set_name("yield_mpa");
  table.mutable_columns(1)->add_numbers(402);
  common::RecordOutcomesResponse stored;
  const auto context = WithToken();
  const auto datasets = common::DatasetService::NewStub(channel);
  const auto upload = datasets->RecordOutcomes(context.get(), &stored);
  upload->WriteLast(result, {});
  Check(upload->Finish());
  std::printf("lab results: %d\n", stored.recorded());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4 || std::getenv("TUNDISH_TOKEN") == nullptr)
    throw std::runtime_error("usage: TUNDISH_TOKEN=… mes-day HOST PORT COIL_ID");
  const std::string host = argv[1], id = argv[3];
  const int port = std::stoi(argv[2]);
  const Channel properties = Connect(host, port + 3);
  const common::Record values = Send(Connect(host, port + 1), id);
  Predict(properties, values);
  Route(Connect(host, port + 5), values);
  ReportLabResult(properties, id);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
