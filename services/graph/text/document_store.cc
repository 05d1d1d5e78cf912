#include "services/graph/text/document_store.h"

#include "common/base/status.h"

namespace tundish::graph {
namespace {

constexpr std::string_view kMigrations[] = {R"sql(
  CREATE TABLE documents (
    id BIGINT PRIMARY KEY, graph TEXT NOT NULL, sha256 TEXT NOT NULL, batch BIGINT NOT NULL, body BYTEA NOT NULL);
  CREATE UNIQUE INDEX documents_by_content ON documents (graph, sha256);
  CREATE TABLE document_sentences (
    batch BIGINT NOT NULL, number BIGINT NOT NULL, body BYTEA NOT NULL, PRIMARY KEY (batch, number));
)sql"};

constexpr store::TableColumns kSentences = {"document_sentences", "batch, number, body"};

}  // namespace

absl::Status MigrateDocuments(store::Database& database) {
  return database.Migrate("documents", kMigrations);
}

absl::Status StagedSentences::Add(const v1::Sentence& sentence) {
  return batch_.Add(kSentences, {int64_t{sentence.number()},
                                 store::Bytes{bodies_.emplace_back(sentence.SerializeAsString())}});
}

absl::Status Documents::Publish(const std::string& sha256, StagedSentences& sentences,
                                v1::Document& document) {
  v1::Document earlier;
  int64_t earlier_batch = 0;
  RETURN_IF_ERROR(
      transaction_.Query("DELETE FROM documents WHERE graph = $1 AND sha256 = $2 RETURNING batch, body",
                         {graph_, sha256}, [&](const store::Row& row) {
                           earlier_batch = row.Int(0);
                           return row.Parse(1, earlier);
                         }));
  if (earlier.id() == 0) {
    ASSIGN_OR_RETURN(const int64_t id, transaction_.NextId("documents"));
    document.set_id(id);
  } else {
    RETURN_IF_ERROR(transaction_.Execute("DELETE FROM document_sentences WHERE batch = $1", {earlier_batch}));
    document.set_id(earlier.id());
    document.set_author(earlier.author());
    *document.mutable_create_time() = earlier.create_time();
  }
  ASSIGN_OR_RETURN(const int64_t batch, sentences.batch_.Publish(transaction_));
  return transaction_.Execute(
      "INSERT INTO documents VALUES ($1, $2, $3, $4, $5)",
      {int64_t{document.id()}, graph_, sha256, batch, store::Bytes{document.SerializeAsString()}});
}

absl::Status Documents::List(const Page& page, v1::ListDocumentsResponse& response) {
  return transaction_.Query(
      "SELECT body FROM documents WHERE graph = $1 AND id < $2 ORDER BY id DESC LIMIT $3",
      {graph_, page.KeyBound(), int64_t{page.size + 1}}, [&](const store::Row& row) {
        if (response.documents_size() < page.size) return row.Parse(0, *response.add_documents());
        response.set_next_page_token(absl::StrCat(response.documents().rbegin()->id()));
        return absl::OkStatus();
      });
}

absl::Status Documents::Read(int id, const Page& page, v1::ListSentencesResponse& response) {
  int64_t batch = 0;
  RETURN_IF_ERROR(transaction_.Query("SELECT batch, body FROM documents WHERE graph = $1 AND id = $2",
                                     {graph_, int64_t{id}}, [&](const store::Row& row) {
                                       batch = row.Int(0);
                                       return row.Parse(1, *response.mutable_document());
                                     }));
  if (batch == 0) return absl::NotFoundError(absl::StrCat("graph ", Quoted(graph_), " has no document ", id));
  const int64_t end = page.position + page.size;
  if (end <= response.document().sentence_count()) response.set_next_page_token(absl::StrCat(end));
  return transaction_.Query(
      "SELECT body FROM document_sentences WHERE batch = $1 AND number >= $2 AND number < $3 ORDER BY number",
      {batch, page.position, end},
      [&](const store::Row& row) { return row.Parse(0, *response.add_sentences()); });
}

absl::Status Documents::Clear() {
  RETURN_IF_ERROR(transaction_.Execute(
      "DELETE FROM document_sentences WHERE batch IN (SELECT batch FROM documents WHERE graph = $1)",
      {graph_}));
  return transaction_.Execute("DELETE FROM documents WHERE graph = $1", {graph_});
}

}  // namespace tundish::graph
