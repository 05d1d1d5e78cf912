// The property service beside a Python gRPC server with the same model, both called by one client.
#include <future>

#include "common/base/status.h"
#include "common/table/csv_writer.h"
#include "services/property/coil_encoder.h"
#include "services/property/method/features.h"
#include "services/property/method/regressor.h"
#include "services/property/method/stored_model.pb.h"
#include "tests/services/property/method/reference_sets.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/simulator/strip_mill.h"

namespace tundish::bench {
namespace {

using property::v1::PredictPropertiesRequest;
using property::v1::PredictPropertiesResponse;

constexpr int kTrainingCoils = 6000;
constexpr int kAskedCoils = 1000;
constexpr int kRounds = 3;
constexpr absl::Duration kRoundTime = absl::Milliseconds(800);

void AddWithImports(const google::protobuf::FileDescriptor& file, google::protobuf::FileDescriptorSet& set) {
  if (std::ranges::count(set.file(), file.name(), &google::protobuf::FileDescriptorProto::name) > 0) return;
  for (int i = 0; i < file.dependency_count(); ++i) AddWithImports(*file.dependency(i), set);
  file.CopyTo(set.add_file());
}

absl::StatusOr<Subprocess> StartPeer(const std::filesystem::path& folder, int port,
                                     const property::v1::PropertyCard& card,
                                     const property::saved::Regressor& model) {
  google::protobuf::FileDescriptorSet descriptors;
  AddWithImports(*PredictPropertiesRequest::descriptor()->file(), descriptors);
  AddWithImports(*property::saved::Regressor::descriptor()->file(), descriptors);
  RETURN_IF_ERROR(WritePrivateFile(folder / "descriptors", descriptors.SerializeAsString()));
  RETURN_IF_ERROR(WritePrivateFile(folder / "card", card.SerializeAsString()));
  RETURN_IF_ERROR(WritePrivateFile(folder / "regressor", model.SerializeAsString()));
  return Subprocess::Start(
      {.arguments = {test::SourcePath("tools/benchmarks/peers/run"),
                     test::SourcePath("tools/benchmarks/peers/serve.py"), folder, absl::StrCat(port)}});
}

struct Server {
  client::Client client;
  std::vector<PredictPropertiesRequest> singles;
  // One request with the same coils.
  std::vector<PredictPropertiesRequest> batches;

  void Ask(const std::vector<common::v1::Record>& coils) {
    PredictPropertiesRequest request;
    request.set_model("strip");
    for (const common::v1::Record& coil : coils) *singles.emplace_back(request).add_coils() = coil;
    request.set_as_table(true);
    const auto add_columns = [&](auto cells_of, auto add) {
      for (const auto& [name, unused] : cells_of(coils[0])) {
        common::v1::Column& column = *request.mutable_table()->add_columns();
        column.set_name(name);
        for (const common::v1::Record& coil : coils) add(column, cells_of(coil).at(name));
      }
    };
    add_columns(std::mem_fn(&common::v1::Record::numbers),
                [](auto& column, double cell) { column.add_numbers(cell); });
    add_columns(std::mem_fn(&common::v1::Record::texts),
                [](auto& column, const auto& cell) { column.add_texts(cell); });
    batches = {request};
  }

  // Each coil's value and interval, singly and then in the batch.
  absl::StatusOr<Eigen::ArrayXd> Answers() const {
    std::vector<double> answers;
    PredictPropertiesResponse response;
    for (const PredictPropertiesRequest& request : singles) {
      // The peer may still be installing.
      RETURN_IF_ERROR(client.Call(request, response, {.retry_for = absl::Minutes(10)}));
      if (response.predictions(0).properties().empty())
        return absl::InternalError(response.predictions(0).error());
      const property::v1::PropertyPrediction& answer = response.predictions(0).properties(0);
      answers.insert(answers.end(), {answer.value(), answer.lower(), answer.upper()});
    }
    RETURN_IF_ERROR(client.Call(batches[0], response));
    ASSIGN_OR_RETURN(const Table table, Table::FromProto(response.table()));
    ASSIGN_OR_RETURN(const datasets::Frame frame, property::ReadFrame(table));
    for (const char* name : {"prediction", "lower", "upper"}) {
      ASSIGN_OR_RETURN(const int column, frame.Require(name));
      std::ranges::copy(frame.columns()[column].numbers, std::back_inserter(answers));
    }
    if (answers.size() != 6 * singles.size()) return absl::InternalError("a batch's answer lacks rows");
    return Eigen::ArrayXd::Map(answers.data(), answers.size()).eval();
  }
};

absl::StatusOr<double> CoilsASecond(const client::Client& client,
                                    const std::vector<PredictPropertiesRequest>& requests, int callers) {
  std::atomic<int> calls = 0;
  const absl::Time start = absl::Now();
  const auto call = [&] {
    PredictPropertiesResponse response;
    absl::Status status;
    while (status.ok() && absl::Now() < start + kRoundTime)
      status = client.Call(requests[calls++ % requests.size()], response);
    return status;
  };
  std::vector<std::future<absl::Status>> running(callers);
  for (auto& caller : running) caller = std::async(std::launch::async, call);
  for (auto& caller : running) RETURN_IF_ERROR(caller.get());
  return 1.0 * calls * kAskedCoils / requests.size() / absl::ToDoubleSeconds(absl::Now() - start);
}

absl::Status Race(const std::string& what, const Server& ours, const Server& peer,
                  std::vector<PredictPropertiesRequest> Server::* requests, int callers,
                  std::optional<double> wanted) {
  std::vector<double> our_rates, peer_rates;
  for (int round = 0; round < kRounds; ++round) {
    ASSIGN_OR_RETURN(our_rates.emplace_back(), CoilsASecond(ours.client, ours.*requests, callers));
    ASSIGN_OR_RETURN(peer_rates.emplace_back(), CoilsASecond(peer.client, peer.*requests, callers));
  }
  Report(
      {.what = absl::StrCat("simulated coils ", what, ", ", callers, callers == 1 ? " caller" : " callers"),
       .unit = "/s",
       .tundish = Median(our_rates),
       .peer_name = "Python",
       .peer = Median(peer_rates),
       .higher_is_better = true,
       .wanted_advantage = wanted});
  return absl::OkStatus();
}

absl::Status Serving() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "property"}));
  ASSIGN_OR_RETURN(const Table table, simulator::SimulateStrip(kTrainingCoils, 1));
  const std::filesystem::path file = stack->folder() / "strip.csv";
  RETURN_IF_ERROR(WritePrivateFile(file, ToCsv(table)));
  RETURN_IF_ERROR(stack->Run({"property", "train", "strip", file, "--target", "yield_mpa"}).status());
  // A seed gives one model, so this is the service's. The answers are compared below.
  ASSIGN_OR_RETURN(const property::Prepared prepared, test::PrepareYield(table));
  ASSIGN_OR_RETURN(const property::Trained trained, Train(prepared.set, {}));
  property::saved::Regressor model;
  if (!model.ParseFromString(trained.bytes)) return absl::DataLossError("the regressor is damaged");
  ASSIGN_OR_RETURN(const test::FreePorts ports, test::FreePorts::Reserve());
  ASSIGN_OR_RETURN(const Subprocess python, StartPeer(stack->folder(), ports.first, prepared.card, model));

  ASSIGN_OR_RETURN(const Table fresh, simulator::SimulateStrip(2 * kAskedCoils, 2));
  ASSIGN_OR_RETURN(const datasets::Frame frame, property::ReadFrame(fresh));
  const property::CoilEncoder encoder(prepared.card);
  ASSIGN_OR_RETURN(const property::Matrix x, encoder.EncodeRows(frame, frame.AllRows()));
  const property::Matrix features = property::ComputeFeatures(model.features(), x);
  const std::vector<property::Input> described = DescribeFeatures(model.features(), prepared.set);
  std::vector<common::v1::Record> coils, with_metallurgy;
  for (int row = 0; row < x.rows() && coils.size() < kAskedCoils; ++row) {
    if (x.row(row).hasNaN()) continue;
    auto& numbers =
        *with_metallurgy.emplace_back(coils.emplace_back(encoder.Describe(&x(row, 0)))).mutable_numbers();
    for (int column = x.cols(); column < features.cols(); ++column)
      numbers[described[column].name] = features(row, column);
  }
  ASSIGN_OR_RETURN(const client::Client to_ours, stack->Connect("property"));
  ASSIGN_OR_RETURN(const client::Client to_peer,
                   client::Client::Make("peer", absl::StrCat("127.0.0.1:", ports.first), {}));
  Server ours{to_ours}, peer{to_peer};
  ours.Ask(coils);
  peer.Ask(with_metallurgy);

  ASSIGN_OR_RETURN(const Eigen::ArrayXd our_answers, ours.Answers());
  ASSIGN_OR_RETURN(const Eigen::ArrayXd peer_answers, peer.Answers());
  Report({.what = "greatest difference between the two servers' answers",
          .unit = "MPa",
          .tundish = (our_answers - peer_answers).abs().maxCoeff<Eigen::PropagateNaN>(),
          .bound = 0.01});
  // One caller keeps neither server busy, and so measures the round trip. The targets are for throughput.
  RETURN_IF_ERROR(Race("one at a time", ours, peer, &Server::singles, 1, std::nullopt));
  RETURN_IF_ERROR(Race("one at a time", ours, peer, &Server::singles, 4, 5));
  RETURN_IF_ERROR(Race("in batches of 1,000", ours, peer, &Server::batches, 1, std::nullopt));
  return Race("in batches of 1,000", ours, peer, &Server::batches, 4, 2);
}

const bool registered = Register("property-serving", Serving);

}  // namespace
}  // namespace tundish::bench
