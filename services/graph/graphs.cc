#include "services/graph/graphs.h"

#include <future>

#include "common/base/crypto.h"
#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time.h"
#include "common/snapshot/builder.h"
#include "common/store/requests.h"

namespace tundish::graph {
namespace {

using snapshot::SnapshotPtr;

constexpr int kAttempts = 20;

absl::StatusOr<SnapshotPtr> Changed(const SnapshotPtr& before, const v1::GraphChange& change) {
  snapshot::Builder builder(before);
  RETURN_IF_ERROR(builder.Apply(change));
  SnapshotPtr after = std::move(builder).Finish();
  if (after->fact_count() > kMaxTriples)
    return InvalidArgument("a graph can hold at most 20 million triples");
  return after;
}

}  // namespace

absl::Status Graphs::NoSuchGraph(const std::string& graph) const {
  ASSIGN_OR_RETURN(const std::vector<v1::Graph> all, store_.List());
  std::vector<std::string> names;
  std::ranges::transform(all, std::back_inserter(names), &v1::Graph::name);
  return NoSuch("graph", graph, names);
}

absl::StatusOr<SnapshotPtr> Graphs::CaughtUp(SnapshotPtr known) const {
  ASSIGN_OR_RETURN(const v1::Graph head, store_.Head(known->graph()));
  if (head.revision_uid() == known->revision_uid()) return known;
  if (known->revision() > 0) {
    // A database that was restored under this process has another history.
    ASSIGN_OR_RETURN(const std::string uid, store_.UidOf(known->graph(), known->revision()));
    if (uid != known->revision_uid()) known = std::make_shared<snapshot::Snapshot>(known->graph());
  }
  snapshot::Builder builder(known);
  RETURN_IF_ERROR(store_.ReadChanges(known->graph(), known->revision(), head.revision(),
                                     [&](const v1::GraphChange& change) { return builder.Apply(change); }));
  return std::move(builder).Finish();
}

absl::StatusOr<SnapshotPtr> Graphs::Current(const std::string& graph) {
  RETURN_IF_ERROR(CheckIdentifier("graph", graph));
  SnapshotPtr known = cache_.Get(graph);
  ASSIGN_OR_RETURN(const v1::Graph head, store_.Head(graph));
  if (head.revision() == 0) {
    // Another replica may have deleted it.
    if (known->revision() > 0) cache_.Forget(graph);
    return NoSuchGraph(graph);
  }
  if (head.revision_uid() == known->revision_uid()) return known;
  return cache_.Update(graph, [&](SnapshotPtr latest) { return CaughtUp(std::move(latest)); });
}

absl::StatusOr<SnapshotPtr> Graphs::CurrentOrEmpty(const std::string& graph) {
  absl::StatusOr<SnapshotPtr> current = Current(graph);
  return absl::IsNotFound(current.status()) ? std::make_shared<snapshot::Snapshot>(graph) : current;
}

absl::StatusOr<SnapshotPtr> Graphs::Attempt(const Call& call, const SnapshotPtr& before, const Write& write,
                                            google::protobuf::Message& response) const {
  if (before->revision() == 0 && !write.may_create) return NoSuchGraph(before->graph());
  response.Clear();
  Draft draft(*before);
  GraphStore::Staged staged(store_.database());
  if (!write.dry_run)
    draft.Watch([&](const v1::FactColumns& added) { GraphStore::StageEarly(added, staged); });
  RETURN_IF_ERROR(write.draft(draft));
  RETURN_IF_ERROR(call.CheckWanted());
  const bool changes = !draft.empty();
  const v1::GraphChange& change = draft.change();
  v1::Revision& revision = *draft.change().mutable_revision();
  revision.set_number(before->revision() + 1);
  revision.set_author(call.caller);
  *revision.mutable_time() = TimestampFromMs(NowMs());
  revision.set_uid(RandomHex(12));

  // A large change goes into memory and into the store at the same time.
  auto building =
      std::async(change.added().heads_size() > 10'000 ? std::launch::async : std::launch::deferred,
                 [&] { return changes ? Changed(before, change) : before; });

  if (changes && !write.dry_run) RETURN_IF_ERROR(store_.Stage(change, staged));
  ASSIGN_OR_RETURN(const SnapshotPtr after, building.get());
  write.report(*before, *after);
  if (write.dry_run) return before;

  SnapshotPtr latest = before;
  RETURN_IF_ERROR(store::WriteOnce(store_.database(), call, response, [&](store::Transaction& transaction) {
    latest = after;
    if (!changes) return absl::OkStatus();
    RETURN_IF_ERROR(store_.Publish(transaction, change, staged, *after));
    if (revision.undoes() != 0) {
      for (const Undone& follow : on_undo_)
        RETURN_IF_ERROR(follow(transaction, after->graph(), revision.undoes()));
    }
    return write.commit ? write.commit(transaction) : absl::OkStatus();
  }));
  return latest;
}

absl::Status Graphs::Apply(const Call& call, const std::string& graph, const Write& write,
                           google::protobuf::Message& response) {
  RETURN_IF_ERROR(CheckIdentifier("graph", graph));
  const auto advance = [&](SnapshotPtr known) -> absl::StatusOr<SnapshotPtr> {
    for (int attempt = 1;; ++attempt) {
      ASSIGN_OR_RETURN(known, CaughtUp(known));
      // After catching up: had this request made one of those revisions, drafting it again could fail.
      ASSIGN_OR_RETURN(const bool done,
                       write.dry_run ? false : store::Replay(store_.database(), call, response));
      if (done) return known;
      absl::StatusOr<SnapshotPtr> latest = Attempt(call, known, write, response);
      if (!absl::IsAborted(latest.status()) || attempt == kAttempts) return latest;
    }
  };
  return cache_.Update(graph, advance).status();
}

absl::Status Graphs::WriteBeside(const Call& call, const snapshot::Snapshot& graph,
                                 google::protobuf::Message& response, store::Database::Work work) const {
  return store::WriteOnce(
      store_.database(), call, response, [&](store::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(const bool exists, GraphStore::Has(transaction, graph.graph()));
        return exists ? work(transaction)
                      : absl::NotFoundError(
                            absl::StrCat("graph ", Quoted(graph.graph()), " has just been deleted"));
      });
}

absl::Status Graphs::Delete(const Call& call, const std::string& graph, v1::Graph& deleted,
                            google::protobuf::Message& response) {
  RETURN_IF_ERROR(CheckIdentifier("graph", graph));
  ASSIGN_OR_RETURN(const bool done, store::Replay(store_.database(), call, response));
  if (done) return absl::OkStatus();
  ASSIGN_OR_RETURN(deleted, store_.Head(graph));
  if (deleted.revision() == 0) return NoSuchGraph(graph);
  RETURN_IF_ERROR(store::WriteOnce(store_.database(), call, response, [&](store::Transaction& transaction) {
    for (const Deleted& follow : on_delete_) RETURN_IF_ERROR(follow(transaction, graph));
    return GraphStore::Delete(transaction, graph);
  }));
  cache_.Forget(graph);
  return absl::OkStatus();
}

}  // namespace tundish::graph
