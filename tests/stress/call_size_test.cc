// The limits on the rows of one call, which the command line never reaches because it sends files in parts.
#include <google/protobuf/text_format.h>

#include "common/table/table_stream.h"
#include "tests/stress/length.h"
#include "tests/stress/trained_stack.h"
#include "tundish/graph/v1/units.pb.h"

namespace tundish::test {
namespace {

using CallSize = TrainedStack;

// The feature with more `settings` and its one row `count` times. Its first column names the unit, and
// differs if `distinct`.
Feature Repeated(Feature feature, const std::string& settings, int count, bool distinct) {
  const std::shared_ptr<google::protobuf::Message> request(feature.request->New());
  request->CopyFrom(*feature.request);
  EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(settings, request.get()));
  common::v1::Table& table = TableIn(*request);
  table.clear_source_rows();
  table.clear_total_rows();
  for (common::v1::Column& column : *table.mutable_columns()) {
    const std::string cell = column.texts(column.texts_size() - 1);
    const bool is_id = distinct && &column == &table.columns(0);
    for (int row = 1; row < count; ++row) column.add_texts(is_id ? absl::StrCat(cell, "-", row) : cell);
  }
  feature.request = request;
  return feature;
}

TEST_F(CallSize, HoldsFromBothSides) {
  for (const auto& [name, settings, most, refusal, distinct] :
       {std::tuple("property predict", "", 100'000, "100,000 rows", false),
        {"property metallurgy", "", 100'000, "100,000 rows", false},
        {"property explain", "", 100, "at most 100 coils", false},
        {"diagnosis predict", "", 100'000, "100,000 rows", false},
        {"property predict", "similar: 5", 1000, "at most 1,000", false},
        {"diagnosis predict", "explain: true", 100, "at most 100 cases", false},
        {"failure report", "", 100'000, "100,000 rows", true},
        {"route recommend", "", 20'000, "20,000 units", true}}) {
    SCOPED_TRACE(name);
    const Feature& feature = Named(features_, name);
    const client::Client client = Must(stack_->Connect(feature.process));
    EXPECT_THAT(Repeated(feature, settings, most + 1, distinct).Call(client),
                FailsWith(absl::StatusCode::kInvalidArgument, refusal));
    const Feature within = Repeated(feature, settings, ShortOrLong(2, most), distinct);
    const absl::Time start = absl::Now();
    EXPECT_OK(within.Call(client));
    Say(name, " ", settings, ": ", ShortOrLong(2, most), " rows in ",
        absl::ToInt64Milliseconds(absl::Now() - start), " ms");
  }
}

TEST_F(CallSize, OfReportsOfUnitsHoldsFromBothSides) {
  graph::v1::RecordUnitsRequest request;
  graph::v1::RecordUnitsResponse response;
  for (int i = 0; i <= 10'000; ++i) {
    graph::v1::Unit& unit = *request.add_units();
    unit.set_id(absl::StrCat("c", i));
    unit.set_kind("coil");
  }
  const client::Client client = Must(stack_->Connect("graph"));
  EXPECT_THAT(client.Call(request, response), FailsWith(absl::StatusCode::kInvalidArgument, "10,000 units"));
  request.mutable_units()->RemoveLast();
  EXPECT_OK(client.Call(request, response));
}

}  // namespace
}  // namespace tundish::test
