// A graph's documents and their sentences in SQL.
#pragma once

#include <deque>

#include "common/base/paging.h"
#include "common/store/batch.h"
#include "tundish/graph/v1/documents.pb.h"

namespace tundish::graph {

absl::Status MigrateDocuments(store::Database& database);

// A document's sentences, written in chunks and not yet part of any document.
class StagedSentences {
 public:
  explicit StagedSentences(store::Database& database) : batch_(database) {}

  absl::Status Add(const v1::Sentence& sentence);

 private:
  friend class Documents;

  store::Batch batch_;
  std::deque<std::string> bodies_;
};

// One graph's, for the length of a transaction.
class Documents {
 public:
  Documents(store::Transaction& transaction, std::string_view graph)
      : transaction_(transaction), graph_(graph) {}

  // Gives `document` its id. One with the same name and checksum keeps its id, author and time, and gets
  // these sentences instead of its own.
  absl::Status Publish(const std::string& sha256, StagedSentences& sentences, v1::Document& document);

  absl::Status List(const Page& page, v1::ListDocumentsResponse& response);
  // The page's position is the number of its first sentence.
  absl::Status Read(int id, const Page& page, v1::ListSentencesResponse& response);
  absl::Status Clear();

 private:
  store::Transaction& transaction_;
  const std::string_view graph_;
};

}  // namespace tundish::graph
