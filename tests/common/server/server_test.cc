#include <latch>

#include "common/base/token_file.h"
#include "common/server/tokens.h"
#include "tests/support/fixtures.h"
#include "tests/support/stack.h"
#include "tests/support/test_server.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::test {
namespace {

namespace v1 = graph::v1;
using absl::StatusCode;

// A reader's method, an editor's and an upload, which all do what the test says.
struct Service {
  absl::Status Read(const Call& call, const v1::GetGraphRequest&, v1::GetGraphResponse&) {
    return work(call);
  }
  absl::Status Write(const Call& call, const v1::EditFactsRequest&, v1::EditFactsResponse&) {
    return work(call);
  }
  absl::Status Import(const Call& call, const v1::ImportTableRequest&, const Table&,
                      v1::ImportTableResponse&) {
    return work(call);
  }

  server::Handlers handlers() {
    server::Handlers all;
    all.Add(this, &Service::Read);
    all.Add(this, &Service::Write);
    all.Add(this, &Service::Import);
    return all;
  }

  std::function<absl::Status(const Call&)> work = [](const Call&) { return absl::OkStatus(); };
};

absl::Status Read(const client::Client& client, const client::CallOptions& options = {}) {
  v1::GetGraphResponse response;
  return client.Call(v1::GetGraphRequest(), response, options);
}

absl::Status Write(const client::Client& client) {
  return Ask<v1::EditFactsRequest, v1::EditFactsResponse>(client, "").status();
}

TEST(Server, NeedsATokenWithEnoughOfARoleForAllButHealth) {
  Service service;
  const TestServer server(service.handlers());
  const client::Client stranger = Must(client::Client::Make("test", server.address(), {}));
  EXPECT_OK(stranger.CheckHealth(absl::Seconds(10)));
  EXPECT_THAT(Read(stranger), FailsWith(StatusCode::kUnauthenticated, "Bearer"));
  EXPECT_THAT(Read(stranger, {.token = "guess"}), FailsWith(StatusCode::kUnauthenticated, "not known"));
  EXPECT_OK(Read(server.Connect("reader")));
  EXPECT_THAT(Write(server.Connect("reader")),
              FailsWith(StatusCode::kPermissionDenied, "needs the role editor"));
  EXPECT_OK(Write(server.Connect("editor")));
}

TEST(Server, FollowsTheTokenFileAndShutsWhenItIsBroken) {
  Service service;
  const TestServer server(service.handlers());
  const client::Client client = server.Connect();
  const auto add = [&](absl::Time expiry) {
    return Must(server::AddToken(server.tokens_file(), {"mes", common::v1::ROLE_READER, expiry}));
  };
  const std::string token = add(absl::Now() + absl::Hours(1));
  EXPECT_OK(Read(client, {.token = token}));
  EXPECT_THAT(Must(ReadFile(server.tokens_file())), testing::Not(testing::HasSubstr(token)));
  EXPECT_THAT(Read(client, {.token = add(absl::Now() - absl::Hours(1))}),
              FailsWith(StatusCode::kUnauthenticated, "expired"));
  Must(server::RevokeTokens(server.tokens_file(), "mes"));
  EXPECT_THAT(Read(client, {.token = token}), FailsWith(StatusCode::kUnauthenticated, "not known"));
  EXPECT_OK(Read(client));
  Must(WritePrivateFile(server.tokens_file(), Must(ReadFile(server.tokens_file())) + "nonsense\n"));
  EXPECT_THAT(Read(client, {.retry_for = {}}), FailsWith(StatusCode::kUnavailable, "token file"));
}

TEST(TokenFile, ReadsAlikeHoweverItWasSaved) {
  using namespace std::string_view_literals;  // NOLINT(google-build-using-namespace)
  const TemporaryFolder folder = Must(TemporaryFolder::Make());
  const auto read = [&](std::string_view bytes) {
    Must(WritePrivateFile(folder.path() / "token", bytes));
    return ReadTokenFile(folder.path() / "token");
  };
  for (const std::string_view bytes : {"xy"sv, "xy\r\n"sv, "\xEF\xBB\xBFxy\n"sv, "\xFF\xFEx\0y\0\n\0"sv})
    EXPECT_EQ(Must(read(bytes)), "xy");
  EXPECT_THAT(read("x\xFF"), FailsWith(StatusCode::kInvalidArgument, "not text"));
}

TEST(Server, RefusesCallsPastItsQueueAndStaysHealthy) {
  std::latch entered(1);
  std::latch release(1);
  Service service{[&](const Call&) {
    entered.count_down();
    release.wait();
    return absl::OkStatus();
  }};
  const TestServer server(service.handlers(), {.max_working = 1, .max_waiting = 0});
  const std::jthread slow([&] { EXPECT_OK(Read(server.Connect())); });
  entered.wait();
  EXPECT_THAT(Read(server.Connect()), FailsWith(StatusCode::kResourceExhausted, "busy"));
  v1::ImportTableResponse imported;
  EXPECT_THAT(server.Connect().Upload(v1::ImportTableRequest(), Table(), imported),
              FailsWith(StatusCode::kResourceExhausted, "busy"));
  EXPECT_OK(server.Connect().CheckHealth(absl::Seconds(10)));
  release.count_down();
}

TEST(Server, TellsAHandlerThatItsDeadlineHasPassed) {
  std::atomic<bool> stopped = false;
  Service service{[&](const Call& call) {
    stopped = Eventually([&] { return !call.CheckWanted().ok(); });
    return absl::OkStatus();
  }};
  const TestServer server(service.handlers());
  const client::Client client = server.Connect();
  Must(client.CheckHealth(absl::Seconds(10)));
  EXPECT_THAT(Read(client, {.timeout = absl::Seconds(1)}), FailsWith(StatusCode::kDeadlineExceeded, ""));
  EXPECT_TRUE(Eventually([&] { return stopped.load(); }));
}

TEST(Server, FinishesCallsInProgressWhenItStops) {
  std::latch entered(1);
  Service service{[&](const Call&) {
    entered.count_down();
    absl::SleepFor(absl::Milliseconds(300));
    return absl::OkStatus();
  }};
  std::optional<TestServer> server(service.handlers());
  const std::jthread caller([client = server->Connect()] { EXPECT_OK(Read(client)); });
  entered.wait();
  server.reset();
}

TEST(Server, KeepsTheCodeOfALongErrorAndSurvivesAnException) {
  Service service{[](const Call& call) -> absl::Status {
    if (call.method == "GraphService/EditFacts") throw std::runtime_error("thrown");
    return absl::NotFoundError(absl::StrJoin(std::vector<std::string>(20'000, "偏"), ""));
  }};
  const TestServer server(service.handlers());
  EXPECT_THAT(Write(server.Connect()), FailsWith(StatusCode::kInternal, "thrown"));
  const absl::Status status = Read(server.Connect());
  EXPECT_EQ(status.code(), StatusCode::kNotFound);
  EXPECT_LT(status.message().size(), 4096);
}

TEST(Client, RetriesAWriteUnderOneRequestId) {
  std::vector<std::string> ids;
  Service service{[&](const Call& call) {
    ids.push_back(call.request_id);
    return ids.size() < 3 ? absl::UnavailableError("not yet") : absl::OkStatus();
  }};
  const TestServer server(service.handlers());
  EXPECT_OK(Write(server.Connect()));
  EXPECT_OK(Write(server.Connect()));
  EXPECT_THAT(ids, testing::ElementsAre(ids[0], ids[0], ids[0], testing::Ne(ids[0])));
}

TEST(Server, RefusesAPortInUseAndPlainTextOffLoopback) {
  const TestServer first({});
  server::Metrics metrics;
  EXPECT_THAT(
      server::Server::Start({.listen = first.address(), .tokens_file = first.tokens_file()}, {}, metrics),
      FailsWith(StatusCode::kFailedPrecondition, "in use"));
  EXPECT_THAT(server::ServerOptions{.listen = "0.0.0.0:7401"}.CheckProtected(),
              FailsWith(StatusCode::kFailedPrecondition, "--tls-cert"));
  EXPECT_OK(server::ServerOptions{.listen = "0.0.0.0:7401", .mesh_tls = true}.CheckProtected());
}

TEST(Server, SpeaksMutualTls) {
  NEED_PROGRAM("openssl");
  const TemporaryFolder folder = Must(TemporaryFolder::Make());
  const std::string cert = folder.path() / "cert";
  const std::string key = folder.path() / "key";
  ASSERT_EQ(Must(RunProgram({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                             "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=test", "-addext",
                             "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert}))
                .status,
            0);
  Service service;
  const TestServer server(service.handlers(), {.cert_file = cert, .key_file = key, .client_ca_file = cert});
  const auto read = [&](const client::Security& security) {
    return Read(Must(client::Client::Make("test", server.address(), security)),
                {.token = server.Token("reader"), .retry_for = {}});
  };
  EXPECT_OK(read({.ca_file = cert, .cert_file = cert, .key_file = key}));
  EXPECT_THAT(read({.ca_file = cert}), FailsWith(StatusCode::kUnavailable, "cannot reach test"));
  EXPECT_THAT(read({}), FailsWith(StatusCode::kUnavailable, "cannot reach test"));
}

}  // namespace
}  // namespace tundish::test
