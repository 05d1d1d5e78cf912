#include "services/gateway/gateway.h"

#include <nlohmann/json.hpp>

#include "common/base/services.h"
#include "common/base/subprocess.h"
#include "common/table/table_stream.h"
#include "services/gateway/http_server.h"
#include "tests/support/fixtures.h"
#include "tests/support/free_port.h"
#include "tests/support/raw_http.h"
#include "tests/support/test_server.h"
#include "tundish/graph/v1/graph_service.pb.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"
#include "tundish/property/v1/property.pb.h"

namespace tundish::gateway {
namespace {

namespace graphs = graph::v1;
namespace links = link_prediction::v1;
using Json = nlohmann::json;
using test::Connection;
using test::Eventually;
using test::FailsWith;
using test::Must;
using test::Reply;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kGetGraph = "/api/graph/GraphService/GetGraph";
constexpr const char* kImport = "/upload/graph/GraphService/ImportTable?name=a.csv";
constexpr const char* kPredict = "/link_prediction/LinkPredictionService/PredictLinks";

MATCHER_P2(Refuses, status, words, "") {
  *result_listener << arg.status << " " << arg.body;
  return arg.status == status && Json::parse(arg.body)["error"]["message"].template get<std::string>().find(
                                     words) != std::string::npos;
}

// Stands in for all services, and tells in its answers what reached it.
struct Backend {
  // The graph "slow" answers when it is released or cancelled, and a number fails with that code.
  absl::Status GetGraph(const Call& call, const graphs::GetGraphRequest& request,
                        graphs::GetGraphResponse& response) {
    if (int code = 0; absl::SimpleAtoi(request.graph(), &code))
      return {static_cast<absl::StatusCode>(code), "as asked"};
    if (request.graph() == "slow") {
      ++held;
      Eventually([&] { return released || call.abandoned(); });
      cancelled = call.abandoned();
    }
    response.mutable_graph()->set_name(absl::StrJoin({request.graph(), call.caller, call.request_id}, " "));
    return absl::OkStatus();
  }

  absl::Status Import(const Call&, const graphs::ImportTableRequest& request, const Table& table,
                      graphs::ImportTableResponse& response) {
    response.set_read_as(absl::StrCat(request.graph(), " ", table.source()));
    response.set_rows_read(table.rows());
    if (table.rows() > 0) response.add_notes(table.Cell(table.rows() - 1, table.width() - 1));
    return absl::OkStatus();
  }

  absl::Status Export(const Call&, const graphs::ExportTableRequest& request, server::Send send) {
    Column column("head");
    for (const char* cell : {"=1+1", "偏析, centre"}) column.AddText(cell);
    graphs::ExportTableResponse response;
    SendTable(Must(Table::Make("", {column})), response, send);
    return request.graph() == "broken" ? absl::InternalError("failed half way") : absl::OkStatus();
  }

  absl::Status Predict(const Call&, const links::PredictLinksRequest& request,
                       links::PredictLinksResponse& response) {
    ASSIGN_OR_RETURN(const Table table, Table::FromProto(request.table()));
    response.add_predictions()->set_row(table.rows());
    return absl::OkStatus();
  }

  absl::Status Echo(const Call&, const property::v1::PredictPropertiesRequest& request,
                    property::v1::PredictPropertiesResponse& response) {
    if (request.as_table()) *response.mutable_table() = request.table();
    return absl::OkStatus();
  }

  server::Handlers Handlers() {
    server::Handlers handlers;
    handlers.Add(this, &Backend::GetGraph);
    handlers.Add(this, &Backend::Import);
    handlers.Add(this, &Backend::Export);
    handlers.Add(this, &Backend::Predict);
    handlers.Add(this, &Backend::Echo);
    return handlers;
  }

  std::atomic<int> held = 0;
  std::atomic<bool> released = false;
  std::atomic<bool> cancelled = false;
};

class GatewayTest : public testing::Test {
 protected:
  GatewayTest() { Start({}); }

  void Start(server::ServerOptions options, const std::string& graph_address = "",
             absl::Duration stop_grace = absl::Seconds(30)) {
    http_.reset();
    options.listen = Loopback(0);
    const auto connect = [](const char* process, const std::string& address) {
      return Clients::value_type(process, Must(client::Client::Make(process, address, {})));
    };
    gateway_ = Must(Gateway::Make(
        {connect("graph", graph_address.empty() ? service_.address() : graph_address),
         connect("link_prediction", service_.address()), connect("property", service_.address())},
        options, {"Quality.Plant.Example"}, metrics_));
    http_ = Must(HttpServer::Start(options, std::bind_front(&Gateway::Handle, gateway_.get()), stop_grace));
  }

  // `headers` replace the usual ones; an empty value leaves one out.
  std::string Text(const std::string& line, const std::string& body, Fields headers = {}) const {
    headers.insert({{"Host", "localhost:7400"},
                    {"Authorization", "Bearer " + service_.Token("editor")},
                    {"Content-Length", absl::StrCat(body.size())}});
    std::erase_if(headers, [](const auto& header) { return header.second.empty(); });
    return absl::StrCat(line, " HTTP/1.1\r\n", absl::StrJoin(headers, "\r\n", absl::PairFormatter(": ")),
                        "\r\n\r\n", body);
  }

  Reply Exchange(const std::string& text) const {
    const Connection connection(http_->port());
    connection.Send(text);
    return connection.Receive();
  }
  Reply Post(const std::string& path, const std::string& body, const Fields& headers = {}) const {
    return Exchange(Text("POST " + path, body, headers));
  }
  Reply Get(const std::string& path, Fields headers = {}) const {
    headers["Authorization"] = "";
    return Exchange(Text("GET " + path, "", headers));
  }

  static Json Answer(const Reply& reply) {
    EXPECT_EQ(reply.status, 200) << reply.body;
    return Json::parse(reply.body);
  }

  // A call that has reached the backend and is held there.
  std::unique_ptr<Connection> Hold() {
    auto connection = std::make_unique<Connection>(http_->port());
    connection->Send(Text(absl::StrCat("POST ", kGetGraph), R"({"graph": "slow"})"));
    EXPECT_TRUE(Eventually([&] { return backend_.held == 1; }));
    return connection;
  }

  Backend backend_;
  test::TestServer service_{backend_.Handlers()};
  server::Metrics metrics_;
  std::unique_ptr<Gateway> gateway_;
  std::unique_ptr<HttpServer> http_;
};

TEST_F(GatewayTest, ForwardsJsonWithTheCallersTokenAndRequestId) {
  const Reply reply = Post(kGetGraph, R"({"graph": "偏析"})", {{"X-Request-Id", "r-17"}});
  EXPECT_EQ(Answer(reply)["graph"]["name"], "偏析 editor r-17");
  EXPECT_THAT(reply.head, AllOf(HasSubstr("X-Request-Id: r-17"), HasSubstr("Cache-Control: no-store")));
  EXPECT_THAT(Post(kGetGraph, "{}", {{"X-Request-Id", "a b"}}), Refuses(400, "X-Request-Id"));
}

TEST_F(GatewayTest, PrintsZerosButNotMissingValues) {
  const Json prediction = Answer(Post(absl::StrCat("/api", kPredict), ""))["predictions"][0];
  EXPECT_EQ(prediction, Json::parse(R"({"row": 0, "candidates": [], "error": "", "note": ""})"));
}

TEST_F(GatewayTest, ServesCommonServicesOnEachProcessThatMountsThem) {
  EXPECT_EQ(Answer(Post("/api/link_prediction/AccessService/GetCaller", ""))["role"], "ROLE_EDITOR");
  EXPECT_THAT(Post("/api/graph/JobService/ListJobs", ""), Refuses(501, "graph does not serve JobService"));
}

TEST_F(GatewayTest, MapsStatusCodes) {
  for (const auto& [code, status] : std::map<int, int>{{3, 400},
                                                       {4, 504},
                                                       {5, 404},
                                                       {6, 409},
                                                       {7, 403},
                                                       {8, 429},
                                                       {9, 400},
                                                       {10, 409},
                                                       {13, 500},
                                                       {14, 503}}) {
    EXPECT_THAT(Post(kGetGraph, absl::StrFormat(R"({"graph": "%d"})", code)), Refuses(status, "as asked"));
  }
}

TEST_F(GatewayTest, RefusesCallsWithoutAValidToken) {
  EXPECT_THAT(Post(kGetGraph, "{}", {{"Authorization", ""}}), Refuses(401, "Bearer TOKEN"));
  EXPECT_THAT(Post(kGetGraph, "{}", {{"Authorization", "Bearer wrong"}}), Refuses(401, "token"));
  EXPECT_THAT(Post(kGetGraph, "{}", {{"Authorization", "Bearer é"}}), Refuses(401, "token"));
}

TEST_F(GatewayTest, NamesTheChoicesForAWrongPath) {
  EXPECT_THAT(Post("/api/graphs/GraphService/GetGraph", ""),
              Refuses(404, R"("/api/graph", "/api/link_prediction")"));
  EXPECT_THAT(Post("/api/graph/GraphService/Get", ""), Refuses(404, "/api/graph/GraphService/EditFacts"));
  EXPECT_THAT(Post("/api/graph/LinkPredictionService/PredictLinks", ""), Refuses(404, "no path"));
  EXPECT_THAT(Post("/upload/graph/GraphService/GetGraph", ""), Refuses(404, "ImportTable"));
  EXPECT_THAT(Get("/%FF/../../etc/passwd"), Refuses(404, "no path"));
  EXPECT_THAT(Get(kGetGraph), Refuses(400, "takes POST"));
}

TEST_F(GatewayTest, RefusesJsonThatProtobufWouldMisread) {
  const std::string path = absl::StrCat("/api", kPredict);
  EXPECT_THAT(Post(path, R"({"table": {"columns": [{"numbers": [1, null, 3]}]}})"),
              Refuses(400, R"("numbers" holds a null)"));
  EXPECT_THAT(Post(path, R"({"grahp": "a"})"), Refuses(400, "grahp"));
  EXPECT_THAT(Post(path, "{\"graph\": \"\xFF\"}"), Refuses(400, "not a valid"));
  EXPECT_THAT(Post(path, R"({"queries":)" + std::string(1'000'000, '[') + "1, null"), Refuses(400, "null"));
  const Reply fine = Post(path, R"({"top": null, "table": {"columns": [{"texts": ["null", "[null]"]}]}})");
  EXPECT_EQ(Answer(fine)["predictions"][0]["row"], 2);
}

TEST_F(GatewayTest, UploadsAFileInPartsWithItsRequest) {
  std::string file;
  for (int row = 0; row < 60'000; ++row) absl::StrAppend(&file, "cause ", row, ",causes,defect ", row, "\n");
  const Json report = Answer(Post(absl::StrCat(kImport, "&request=%7B%22graph%22:%22g%22%7D"), file));
  EXPECT_EQ(report["readAs"], "g a.csv");
  EXPECT_EQ(report["rowsRead"], 60'000);
  EXPECT_EQ(report["notes"][0], "defect 59999");
}

TEST_F(GatewayTest, DecodesAnUploadAsItsOptionsSay) {
  const std::string file = "a;b;Lunker \xE4\n";
  EXPECT_THAT(Post(kImport, file), Refuses(400, "encoding"));
  EXPECT_EQ(Answer(Post(absl::StrCat(kImport, "&encoding=windows-1252"), file))["notes"][0], "Lunker ä");
  EXPECT_THAT(Post(absl::StrCat(kImport, "&validate_only=1"), "a,b\n"), Refuses(400, "no parameter"));
  EXPECT_THAT(Post(absl::StrCat("/upload", kPredict, "?name=%FF"), "a,b\n"), Refuses(400, "name"));
  EXPECT_THAT(Post(kImport, "a,b\n", {{"Content-Type", "multipart/form-data; boundary=x"}}),
              Refuses(400, "multipart"));
}

TEST_F(GatewayTest, TakesATableEitherWayWhetherTheMethodStreamsOrNot) {
  EXPECT_EQ(
      Answer(Post(absl::StrCat("/upload", kPredict, "?name=q.csv"), "a,b,\nc,d,\n"))["predictions"][0]["row"],
      2);
  const std::string path = "/api/graph/GraphService/ImportTable";
  EXPECT_EQ(Answer(Post(path, R"({"table": {"columns": [{"texts": ["a", "b"]}]}})"))["rowsRead"], 2);
  EXPECT_EQ(Answer(Post(path, "{}"))["rowsRead"], 0);
}

// These announce a body and never send it, so an answer shows that it was not waited for.
TEST_F(GatewayTest, ChecksTheTokenBeforeReadingALargeBody) {
  for (const char* path : {kImport, kGetGraph, "/preview?name=a.csv"}) {
    EXPECT_THAT(Post(path, "", {{"Authorization", "Bearer wrong"}, {"Content-Length", "1000000"}}),
                Refuses(401, "token"));
  }
  EXPECT_THAT(
      Post(kImport, "", {{"Authorization", "Bearer " + service_.Token("reader")}, {"Content-Length", "9"}}),
      Refuses(403, "needs the role editor"));
  EXPECT_THAT(Post("/a%0Ab", "", {{"Content-Length", "1000000"}}), Refuses(404, "no path"));
}

TEST_F(GatewayTest, RefusesABodyPastItsLimit) {
  EXPECT_THAT(Post(kImport, "", {{"Content-Length", "2147483649"}}), Refuses(400, "2 GiB"));
  EXPECT_THAT(Post(kGetGraph, "", {{"Content-Length", "67108865"}}), Refuses(400, "64 MiB"));
  EXPECT_THAT(Post(kGetGraph, "4000001\r\n" + std::string(0x4000001, ' ') + "\r\n0\r\n\r\n",
                   {{"Content-Length", ""}, {"Transfer-Encoding", "chunked"}}),
              Refuses(400, "64 MiB"));
}

TEST_F(GatewayTest, RefusesAnUploadThatWasCutOff) {
  EXPECT_THAT(Post(kImport, "6\r\na,b,c\n\r\nno size\r\n",
                   {{"Content-Length", ""}, {"Transfer-Encoding", "chunked"}}),
              Refuses(400, "cut off"));
}

TEST_F(GatewayTest, DownloadsCsvThatASpreadsheetReadsAsText) {
  const std::string path = "/graph/GraphService/ExportTable";
  EXPECT_EQ(Post("/download" + path, "").body, "\uFEFFhead\n'=1+1\n\"偏析, centre\"\n");
  EXPECT_EQ(Answer(Post("/api" + path, ""))[0]["table"]["columns"][0]["texts"][0], "=1+1");
  EXPECT_THAT(Post("/download" + path, R"({"graph": "broken"})"), Refuses(500, "half way"));
}

TEST_F(GatewayTest, GivesTheTableOfAUnaryAnswerAsCsv) {
  const std::string path = "/property/PropertyService/PredictProperties";
  EXPECT_EQ(Post("/download" + path,
                 R"({"asTable": true, "table": {"columns": [{"name": "id", "texts": ["=1"]}]}})")
                .body,
            "\uFEFFid\n'=1\n");
  const std::string upload = "/upload" + path + "?name=a.csv&request=%7B%22asTable%22:true%7D";
  const Reply csv = Post(upload + "&format=csv", "a;b\n=1;偏析\n");
  EXPECT_THAT(csv.body, AllOf(testing::StartsWith("\uFEFF"), testing::EndsWith("\n'=1,偏析\n")));
  EXPECT_THAT(csv.head, HasSubstr("text/csv"));
  EXPECT_EQ(Answer(Post(upload, "a;b\n"))["table"]["columns"].size(), 2);
  EXPECT_THAT(Post("/download" + path, "{}"), Refuses(400, "without a table"));
  EXPECT_THAT(Post(upload + "&format=xlsx", "a;b\n"), Refuses(400, R"("csv", "json")"));
  EXPECT_THAT(Post(absl::StrCat(kImport, "&format=csv"), "a;b\n"), Refuses(400, "cannot be CSV"));
}

TEST_F(GatewayTest, PreviewsTheFirstRows) {
  std::string file = "Defects of May;;\n\ndefect;cause;remedy\n";
  for (int row = 0; row < 30; ++row) file += "a;b;c\n";
  const Json preview = Answer(Post("/preview?name=a.csv", file));
  EXPECT_EQ(preview["columns"], Json::parse(R"(["defect", "cause", "remedy"])"));
  EXPECT_EQ(preview["headerRow"], 3);
  EXPECT_EQ(preview["totalRows"], 32);
  EXPECT_EQ(preview["rows"].size(), 10);
  EXPECT_EQ(preview["rows"][2], Json::parse(R"({"sourceRow": 4, "cells": ["a", "b", "c"]})"));
}

TEST_F(GatewayTest, AnswersOnlyToItsOwnHostsAndPages) {
  for (const char* host : {"127.0.0.1:1", "[::1]:7400", "[::1]", "LOCALHOST", "quality.plant.example:443"}) {
    EXPECT_EQ(Get("/", {{"Host", host}, {"Origin", absl::StrCat("https://", host)}}).status, 200) << host;
  }
  for (const char* host : {"other.example", "localhost.other.example", "127.0.0.1.other.example:80", ""}) {
    EXPECT_THAT(Get("/", {{"Host", host}}), Refuses(403, "--allow-host")) << host;
  }
  for (const char* origin : {"http://other.example", "null", "http://localhost:7401"}) {
    EXPECT_THAT(Post(kGetGraph, "{}", {{"Origin", origin}}), Refuses(403, "may not call")) << origin;
  }
  EXPECT_EQ(Get("/healthz", {{"Host", "pod.example"}}).status, 200);
}

TEST_F(GatewayTest, ServesTheConsoleUnderAStrictPolicy) {
  const Reply page = Get("/");
  EXPECT_THAT(page.body, AllOf(HasSubstr("/console.js"), HasSubstr("/console.css"), Not(HasSubstr("://"))));
  EXPECT_THAT(page.head,
              AllOf(HasSubstr("default-src 'none'"), HasSubstr("nosniff"), Not(HasSubstr("unsafe"))));
  const Reply script = Get("/console.js");
  EXPECT_THAT(script.body, HasSubstr("Root causes"));
  EXPECT_EQ(
      Get("/console.js", {{"If-None-Match", script.head.substr(script.head.find("ETag: ") + 6, 34)}}).status,
      304);
  EXPECT_EQ(Get("/console.js", {{"If-None-Match", "\"older\""}}).status, 200);
}

TEST_F(GatewayTest, DescribesEveryMethodWithItsComments) {
  const Json document = Answer(Get("/openapi.json"));
  EXPECT_THAT(document["paths"][kGetGraph]["post"]["description"].get<std::string>(),
              AllOf(HasSubstr("A graph's size"), HasSubstr("reader")));
  EXPECT_TRUE(document["paths"].contains("/api/{process}/JobService/GetJob"));
  EXPECT_TRUE(document["paths"].contains("/download/graph/GraphService/ExportTable"));
  const Json& schemas = document["components"]["schemas"];
  EXPECT_EQ(schemas.at("tundish.graph.v1.Graph")["properties"]["factCount"]["description"],
            "Distinct facts.");
  EXPECT_TRUE(schemas.contains("tundish.link_prediction.v1.Evaluation"));
  const Json leaves = document.flatten();
  for (const auto& [pointer, value] : leaves.items()) {
    if (!pointer.ends_with("/$ref")) continue;
    EXPECT_TRUE(document.contains(Json::json_pointer(value.get<std::string>().substr(1)))) << value;
  }
}

TEST_F(GatewayTest, GoesOnWhileOneServiceIsDown) {
  const auto ports = Must(test::FreePorts::Reserve());
  Start({}, Loopback(ports.first));
  EXPECT_EQ(Answer(Get("/health"))["services"], Json::parse(R"([{"process": "graph", "serving": false},
                                                               {"process": "link_prediction", "serving": true},
                                                               {"process": "property", "serving": true}])"));
  EXPECT_THAT(Post(kGetGraph, "{}"), Refuses(503, "cannot reach graph"));
  EXPECT_EQ(Post("/preview?name=a.csv", "a,b\n").status, 200);
}

TEST_F(GatewayTest, RefusesCallsPastItsQueueAndStillServesPages) {
  Start({.max_working = 1, .max_waiting = 0});
  const auto held = Hold();
  EXPECT_THAT(Post(kGetGraph, "{}"), Refuses(429, "busy"));
  EXPECT_EQ(Get("/healthz").status, 200);
  backend_.released = true;
  EXPECT_EQ(held->Receive().status, 200);
}

TEST_F(GatewayTest, CancelsTheWorkWhenTheCallerHangsUp) {
  Hold().reset();
  EXPECT_TRUE(Eventually([&] { return backend_.cancelled.load(); }));
}

TEST_F(GatewayTest, FinishesCallsInProgressWhenItStops) {
  const auto held = Hold();
  const std::jthread stopper([&] { http_.reset(); });
  absl::SleepFor(absl::Milliseconds(300));
  backend_.released = true;
  EXPECT_EQ(held->Receive().status, 200);
}

TEST_F(GatewayTest, CancelsCallsThatOutlastTheGracePeriod) {
  Start({}, "", absl::ZeroDuration());
  const auto held = Hold();
  http_.reset();
  EXPECT_EQ(held->Receive().status, 499);
}

TEST_F(GatewayTest, RefusesAPortInUseAndPlainTextOffLoopback) {
  EXPECT_THAT(HttpServer::Start({.listen = Loopback(http_->port())}, {}),
              FailsWith(absl::StatusCode::kFailedPrecondition, "in use"));
  EXPECT_THAT(HttpServer::Start({.listen = "0.0.0.0:0"}, {}),
              FailsWith(absl::StatusCode::kFailedPrecondition, "--tls-cert"));
}

TEST_F(GatewayTest, ServesTls) {
  NEED_PROGRAM("openssl");
  NEED_PROGRAM("curl");
  const TemporaryFolder folder = Must(TemporaryFolder::Make());
  const std::string cert = folder.path() / "cert.pem";
  const std::string key = folder.path() / "key.pem";
  const auto run = [&](const std::vector<std::string>& arguments) {
    return Must(Subprocess::Start({.arguments = arguments, .errors = folder.path() / "log"}))
        .Wait(absl::Minutes(1));
  };
  EXPECT_THAT(HttpServer::Start({.listen = Loopback(0), .cert_file = cert, .key_file = key}, {}),
              FailsWith(absl::StatusCode::kFailedPrecondition, "certificate"));
  ASSERT_EQ(run({"openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-subj", "/CN=test", "-addext",
                 "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert}),
            0);
  Start({.cert_file = cert, .key_file = key});
  EXPECT_EQ(run({"curl", "--fail", "--noproxy", "*", "--cacert", cert, "--output", folder.path() / "answer",
                 absl::StrCat("https://", Loopback(http_->port()), "/healthz")}),
            0);
}

TEST_F(GatewayTest, CountsRequestsUnderBoundedLabels) {
  const auto ports = Must(test::FreePorts::Reserve());
  ASSERT_OK(metrics_.Expose(Loopback(ports.first)));
  Post(kGetGraph, "{}");
  Get("/made-up");
  const Connection scrape(ports.first);
  scrape.Send("GET /metrics HTTP/1.0\r\n\r\n");
  EXPECT_THAT(scrape.Receive().body,
              AllOf(HasSubstr(absl::StrCat(R"({code="OK",method=")", kGetGraph, "\"} 1")),
                    HasSubstr(R"({code="NOT_FOUND",method="unknown"} 1)"), Not(HasSubstr("made-up"))));
}

}  // namespace
}  // namespace tundish::gateway
