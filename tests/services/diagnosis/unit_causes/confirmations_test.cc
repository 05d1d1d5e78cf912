#include "services/diagnosis/unit_causes/confirmations.h"

#include "tests/support/fixtures.h"

namespace tundish::diagnosis {
namespace {

using test::Must;
using ConfirmedCauses = test::StoreTest;

TEST_P(ConfirmedCauses, AreCorrectedAndWithdrawnAndEachWriteShowsInTheStamp) {
  ASSERT_OK(MigrateConfirmations(*database_));
  ASSERT_OK(database_->Write([](store::Transaction& transaction) {
    Confirmations cracks(transaction, "g", "crack"), slivers(transaction, "g", "slivers");
    for (const char* text :
         {"unit: 'A' cause: 'wrong'", "unit: 'B' cause: 'wear'", "unit: 'A' cause: 'taper'"})
      Must(cracks.Put({.caller = "ana"}, test::Proto<v1::DefectCase>(text)));
    EXPECT_EQ(Must(cracks.Latest()).size(), 2);
    EXPECT_EQ(Must(cracks.Latest())[0].cause(), "taper");
    EXPECT_TRUE(Must(slivers.Latest()).empty());
    v1::CauseRanking ranking;
    Must(cracks.Find("A", ranking));
    EXPECT_EQ(ranking.confirmation().author(), "ana");
    const int64_t before = Must(cracks.Stamp());
    Must(cracks.Withdraw("A"));
    EXPECT_NE(Must(cracks.Stamp()), before);
    EXPECT_THAT(cracks.Withdraw("A"), test::FailsWith(absl::StatusCode::kNotFound, "is confirmed for \"A\""));
    return absl::OkStatus();
  }));
}

ON_BOTH_STORES(ConfirmedCauses);

}  // namespace
}  // namespace tundish::diagnosis
