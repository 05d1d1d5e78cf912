#include "common/base/crypto.h"
#include "common/model_registry/model_service.h"
#include "tests/support/fixtures.h"
#include "tests/support/test_server.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::test {
namespace {

namespace v1 = common::v1;
using absl::StatusCode;
using model_registry::LiveModels;
using testing::HasSubstr;

struct Text : model_registry::Servable {
  explicit Text(std::string_view bytes) : text(bytes) {}
  std::string text;
};

absl::StatusOr<std::shared_ptr<const model_registry::Servable>> Load(std::string_view bytes) {
  if (bytes == "unloadable") return absl::DataLossError("not a model");
  return std::make_shared<Text>(bytes);
}

class Models : public StoreTest {
 protected:
  model_registry::Registry registry() { return Must(model_registry::Registry::Open(*database_, "test")); }

  // Returns what the job says. The baseline scores 0.5.
  std::string Train(const std::string& bytes, double score = 0.9, bool promote = true) {
    const jobs::JobStore jobs = Must(jobs::JobStore::Open(*database_, "test"));
    link_prediction::v1::TrainLinkModelResponse response;
    Must(jobs.Submit({.request_id = RandomHex(8)}, "train", "m", v1::Job(), response));
    jobs::JobRun run = Must(jobs::JobRun::Open(jobs, *Must(jobs.Claim(absl::Now(), absl::Minutes(1)))));
    Must(registry().Publish(
        run, "m", bytes,
        Proto<v1::ModelCard>(absl::StrCat("scores { name: 'mrr' baseline: 0.5 value: ", score, " }")),
        promote));
    return Must(jobs.Get(response.job().name())).message();
  }

  static std::string Answer(LiveModels& models) { return Must(models.Get("m")).As<Text>().text; }
};

TEST_P(Models, GoLiveUnlessToldNotToOrWorseThanTheBaselineWhileAnotherIsLive) {
  LiveModels models(registry(), Load);
  EXPECT_FALSE(Must(models.Get("m")));
  EXPECT_THAT(Train("weak", 0.1), HasSubstr("is live as there is no other"));
  const model_registry::LiveModel held = Must(models.Get("m"));
  EXPECT_EQ(Train("good"), "version 2 of m is live");
  EXPECT_THAT(Train("weak again", 0.1),
              HasSubstr("not live, because its mrr of 0.1 loses to the baseline's 0.5; version 2 stays"));
  EXPECT_THAT(Train("kept back", 0.9, false), HasSubstr("as asked, not live"));
  EXPECT_EQ(Answer(models), "good");
  EXPECT_EQ(held.As<Text>().text, "weak");
}

TEST_P(Models, KeepServingTheOldVersionWhenTheNewOneIsCorrupt) {
  LiveModels models(registry(), Load);
  Train("old");
  EXPECT_EQ(Answer(models), "old");
  Train("new");
  Must(database_->Write([](store::Transaction& t) {
    return t.Execute("UPDATE blob_chunks SET data = $1 WHERE data = $2",
                     {store::Bytes{"nEw"}, store::Bytes{"new"}});
  }));
  EXPECT_THAT(models.Load("m", 2), FailsWith(StatusCode::kDataLoss, "checksum"));
  EXPECT_EQ(Answer(models), "old");
  LiveModels after_a_restart(registry(), Load);
  EXPECT_EQ(Answer(after_a_restart), "old");
}

TEST_P(Models, RollBackButNeverToAVersionThatDoesNotLoad) {
  Train("first");
  Train("unloadable", 0.9, false);
  Train("third");
  LiveModels models(registry(), Load);
  model_registry::ModelService service(models);
  server::Handlers handlers;
  service.Mount(handlers);
  const TestServer server(handlers);
  const auto promote = [&](int version) {
    return Ask<v1::PromoteModelVersionRequest, v1::PromoteModelVersionResponse>(
        server.Connect(), absl::StrCat("model: 'm' version: ", version));
  };
  EXPECT_THAT(promote(2), FailsWith(StatusCode::kDataLoss, "does not load"));
  EXPECT_THAT(promote(4), FailsWith(StatusCode::kNotFound, "its latest is version 3"));
  EXPECT_EQ(Answer(models), "third");
  EXPECT_OK(promote(1));
  EXPECT_EQ(Answer(models), "first");

  const auto list = [&](const std::string& token) {
    return Must(Ask<v1::ListModelVersionsRequest, v1::ListModelVersionsResponse>(
        server.Connect(), "page_size: 2 page_token: '" + token + "'"));
  };
  const v1::ListModelVersionsResponse last = list(list("").next_page_token());
  ASSERT_EQ(last.versions_size(), 1);
  EXPECT_EQ(last.versions(0).name(), "test/models/m/versions/1");
  EXPECT_TRUE(last.versions(0).live());
}

ON_BOTH_STORES(Models);

}  // namespace
}  // namespace tundish::test
