// kill -9 at random moments of every kind of write, checked against a log of what was acknowledged.
#include <absl/strings/str_replace.h>

#include <future>
#include <list>
#include <set>

#include "common/base/address.h"
#include "common/base/rpc_methods.h"
#include "common/base/services.h"
#include "common/server/tokens.h"
#include "tests/stress/length.h"
#include "tests/stress/writers.h"
#include "tests/support/features.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"

namespace tundish::test {
namespace {

// Property has only trainings to cut off, and starts slowly.
constexpr std::array<std::string_view, 5> kVictims = {"graph", "diagnosis", "property", "graph", "diagnosis"};

// A service without a supervisor, which would slow the restarts of one that keeps dying.
class Service {
 public:
  Service(std::string_view process, std::string database, const std::filesystem::path& folder, int first_port,
          std::string token)
      : process_(process),
        token_(std::move(token)),
        ports_{PortOf(process, first_port), MetricsPortOf(process, first_port)} {
    options_ = {.arguments = {"tundish-" + process_, "--listen", Loopback(ports_[0]), "--metrics",
                              Loopback(ports_[1]), "--tokens", folder / "tokens", "--log-level", "warning"},
                .environment = {"TUNDISH_DATABASE=" + std::move(database)},
                .errors = folder / (process_ + ".log")};
    if (process == "diagnosis") {
      options_.arguments.insert(options_.arguments.end(), {"--graph", Loopback(PortOf("graph", first_port)),
                                                           "--token-file", folder / "token"});
    }
    Start();
  }

  void Start() {
    // A worker that was just being started holds its service's sockets until it has died too.
    EXPECT_TRUE(Eventually([this] { return std::ranges::all_of(ports_, IsPortFree); }));
    child_.emplace(Must(Subprocess::Start(options_)));
    // A new connection each time has no pause before it tries again.
    while (!Connect().CheckHealth(absl::Seconds(5)).ok()) {
      if (child_->Wait(absl::Milliseconds(10))) throw std::runtime_error(Must(ReadFile(options_.errors)));
    }
  }

  client::Client Connect() const {
    return Must(client::Client::Make(process_, Loopback(ports_[0]), {.token = token_}));
  }

  void Kill() { EXPECT_EQ(child_->Stop(SIGKILL, absl::InfiniteDuration()), 128 + SIGKILL) << process_; }

  // Only first attempts, because a job fails for good when its third worker dies.
  int KillWorkers() const {
    int killed = 0;
    for (const int worker : ChildrenOf(child_->pid())) {
      const std::string variables = ReadFile(absl::StrCat("/proc/", worker, "/environ")).value_or("");
      const std::string lease = variables.substr(0, variables.find('\0'));
      killed +=
          lease.starts_with("TUNDISH_JOB_LEASE=") && lease.ends_with(":1") && kill(worker, SIGKILL) == 0;
    }
    return killed;
  }

 private:
  const std::string process_, token_;
  const std::array<int, 2> ports_;
  SubprocessOptions options_;
  std::optional<Subprocess> child_;
};

// A writer, and what became of each of its writes.
class Ledger {
 public:
  Ledger(std::unique_ptr<Writer> writer, uint32_t seed) : writer_(std::move(writer)), random_(seed) {}

  Writer& writer() { return *writer_; }

  // Until `stop`, or until a write gets no answer.
  void WriteRound(const client::Client& client, const std::atomic<bool>& stop) {
    if (!std::bernoulli_distribution(writer_->share_of_rounds)(random_)) return;
    for (int i = 0; i < writer_->most_in_a_round && !stop && !cut_off_; ++i) {
      Write write = writer_->Make(client, entries_.size(), random_);
      entries_.push_back({write.size});
      const absl::Status status = SendLast(client, write, absl::ZeroDuration());
      if (status.ok()) continue;
      EXPECT_THAT(status.code(), testing::AnyOf(absl::StatusCode::kUnavailable, absl::StatusCode::kCancelled))
          << writer_->name << ": " << status;
      cut_off_ = std::move(write);
    }
  }

  // Half of the writes that were cut off are sent again under their id; the others stay in doubt.
  void Recover(const client::Client& client) {
    if (!cut_off_) return;
    ++cuts_;
    if (random_() % 2 == 0) EXPECT_OK(SendLast(client, *cut_off_, absl::Minutes(1))) << writer_->name;
    cut_off_.reset();
  }

  void Check(const client::Client& client) {
    const std::vector<std::string> ids = AuditedIds(client);
    const std::multiset<std::string> audited(ids.begin(), ids.end());
    std::map<int, int> stored = writer_->Stored(client);
    int acknowledged = 0, kept_in_doubt = 0;
    for (int number = 0; number < entries_.size(); ++number) {
      SCOPED_TRACE(IdOf(number));
      const Entry& entry = entries_[number];
      const bool kept = entry.acknowledged || stored[number] > 0;
      EXPECT_EQ(stored[number], kept ? entry.size : 0);
      EXPECT_EQ(audited.count(IdOf(number)), kept ? 1 : 0);
      acknowledged += entry.acknowledged;
      kept_in_doubt += kept && !entry.acknowledged;
    }
    EXPECT_EQ(stored.size(), entries_.size()) << writer_->name;
    Say(writer_->name, ": ", acknowledged, " acknowledged, ", cuts_, " cut off; of ",
        entries_.size() - acknowledged, " left in doubt ", kept_in_doubt, " were stored");
  }

  int cuts() const { return cuts_; }

 private:
  struct Entry {
    int size;
    bool acknowledged = false;
  };

  std::string IdOf(int number) const {
    return absl::StrCat(absl::StrReplaceAll(writer_->name, {{" ", "-"}}), "-", number);
  }

  absl::Status SendLast(const client::Client& client, const Write& write, absl::Duration retry_for) {
    const std::unique_ptr<google::protobuf::Message> response(
        Prototype(*MethodTaking(*write.request->GetDescriptor()).output_type()).New());
    absl::Status status = Send(client, *write.request, write.table, *response,
                               {.retry_for = retry_for, .request_id = IdOf(entries_.size() - 1)});
    entries_.back().acknowledged = status.ok();
    return status;
  }

  std::unique_ptr<Writer> writer_;
  std::mt19937 random_;
  std::vector<Entry> entries_;
  std::optional<Write> cut_off_;
  int cuts_ = 0;
};

class Kills : public StoreTest {
 protected:
  void StartServices() {
    const std::string token =
        Must(server::AddToken(folder_.path() / "tokens", {.name = "writer", .role = common::v1::ROLE_ADMIN}));
    Must(WritePrivateFile(folder_.path() / "token", token));
    for (const std::string_view process : kVictims)
      services_.try_emplace(process, process, location(), folder_.path(), ports_.first, token);
    for (auto& writer : AllWriters()) {
      writer->Prepare(services_.at(writer->process).Connect());
      ledgers_.emplace_back(std::move(writer), random_());
    }
  }

  void Round(std::string_view victim) {
    Service& service = services_.at(victim);
    std::atomic<bool> stop = false;
    std::vector<std::future<void>> writing;
    for (Ledger& ledger : ledgers_) {
      if (ledger.writer().process != victim) continue;
      writing.push_back(std::async(std::launch::async, [&] { ledger.WriteRound(service.Connect(), stop); }));
    }
    // From 3 to 300 ms, as often within each order of magnitude.
    absl::SleepFor(absl::Milliseconds(3 * std::pow(100, std::uniform_real_distribution()(random_))));
    service.Kill();
    stop = true;
    service.Start();
    for (auto& one : writing) one.get();
    for (Ledger& ledger : ledgers_) {
      if (ledger.writer().process == victim) ledger.Recover(service.Connect());
    }
    if (random_() % 4 == 0)
      killed_workers_ += services_.at(kVictims[random_() % kVictims.size()]).KillWorkers();
  }

  // Saves the wait for the leases of the last workers that died with their service.
  void RestartAfterLeases(std::string_view process) {
    services_.at(process).Kill();
    Must(Must(store::Database::Open(location(), std::string(process)))->Write([](store::Transaction& t) {
      return t.Execute("UPDATE jobs SET lease_until_ms = 0");
    }));
    services_.at(process).Start();
  }

  std::mt19937 random_{StressSeed()};
  FreePorts ports_ = Must(FreePorts::Reserve());
  std::map<std::string_view, Service> services_;
  std::list<Ledger> ledgers_;
  int killed_workers_ = 0;
};

TEST_P(Kills, LoseNothingAcknowledgedAndLeaveNothingDoubledOrHalfWritten) {
  StartServices();
  const int kills = ShortOrLong(10, 500);
  for (int round = 0; round < kills; ++round) Round(kVictims[round % kVictims.size()]);
  int repeated = 0, cuts = 0;
  for (auto& [process, service] : services_) {
    RestartAfterLeases(process);
    repeated += AwaitJobs(service.Connect());
  }
  for (Ledger& ledger : ledgers_) {
    ledger.Check(services_.at(ledger.writer().process).Connect());
    cuts += ledger.cuts();
  }
  Say(kills, " services and ", killed_workers_, " workers were killed; ", repeated, " jobs began again");
  EXPECT_GT(cuts, 0);
}

ON_BOTH_STORES(Kills);

}  // namespace
}  // namespace tundish::test
