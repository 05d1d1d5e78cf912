#include "services/graph/text/document_service.h"

#include "common/base/crypto.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time.h"
#include "common/table/header.h"
#include "services/graph/mappings/cells.h"
#include "services/graph/review/proposals.h"
#include "services/graph/text/document_store.h"
#include "services/graph/text/reading.h"
#include "services/graph/text/training_job.h"

namespace tundish::graph {
namespace {

using snapshot::Snapshot;
using snapshot::SnapshotPtr;

constexpr size_t kMaxSentences = 100'000, kMaxSentenceBytes = 8'000;
constexpr int kSampleSentences = 20;
constexpr int kQuotedBytes = 400;

v1::ReviewItem ItemOf(const v1::Sentence& sentence, const v1::Finding& finding, std::string_view document) {
  v1::ReviewItem item;
  *item.mutable_triple() = finding.triple();
  item.set_origin(v1::ORIGIN_EXTRACTION);
  item.set_score(finding.score());
  for (const v1::Mention& mention : sentence.mentions()) {
    if (mention.entity() == finding.triple().head()) item.set_head_type(mention.type());
    if (mention.entity() == finding.triple().tail()) item.set_tail_type(mention.type());
  }
  v1::Basis& basis = *item.add_bases();
  basis.set_origin(v1::ORIGIN_EXTRACTION);
  basis.set_text(Abbreviated(sentence.text(), kQuotedBytes));
  basis.set_document_name(document);
  basis.set_sentence(sentence.number());
  return item;
}

absl::Status Propose(const v1::Sentence& sentence, Proposals& proposals, v1::DocumentReport& report) {
  v1::Document& document = *report.mutable_document();
  document.set_finding_count(document.finding_count() + sentence.findings_size());
  if (!sentence.findings().empty() && report.sample_size() < kSampleSentences)
    *report.add_sample() = sentence;
  for (const v1::Finding& finding : sentence.findings()) {
    if (finding.denied()) {
      report.set_denied(report.denied() + 1);
    } else {
      RETURN_IF_ERROR(proposals.Add(ItemOf(sentence, finding, document.name())));
    }
  }
  return absl::OkStatus();
}

absl::Status SetStates(const Snapshot& graph, Queue queue,
                       google::protobuf::RepeatedPtrField<v1::Sentence>& sentences) {
  for (v1::Sentence& sentence : sentences) {
    for (v1::Finding& finding : *sentence.mutable_findings()) {
      v1::ReviewItem item;
      *item.mutable_triple() = finding.triple();
      ASSIGN_OR_RETURN(const v1::ReviewState state, queue.StateOf(item));
      finding.set_state(Respell(graph, *item.mutable_triple()).ok() && IsRecorded(graph, item.triple())
                            ? v1::REVIEW_STATE_ACCEPTED
                            : state);
    }
  }
  return absl::OkStatus();
}

}  // namespace

DocumentService::DocumentService(Graphs& graphs, const jobs::JobStore& jobs,
                                 model_registry::LiveModels& models)
    : graphs_(graphs), jobs_(jobs), models_(models) {
  graphs.OnDelete([](store::Transaction& transaction, const std::string& graph) {
    return Documents(transaction, graph).Clear();
  });
}

void DocumentService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &DocumentService::AddDocument);
  handlers.Add(this, &DocumentService::AddTableDocument);
  handlers.Add(this, &DocumentService::ListDocuments);
  handlers.Add(this, &DocumentService::ListSentences);
  handlers.Add(this, &DocumentService::TrainTextModel);
  handlers.Add(this, &DocumentService::EvaluateTextModel);
}

template <typename Request, typename Response>
absl::Status DocumentService::Add(const Call& call, const Request& request, std::string_view name,
                                  std::span<const Passage> passages, Response& response) {
  if (const absl::Status named = CheckName(name); !named.ok()) return WithContext(named, "the document");
  std::vector<std::pair<const Passage*, std::string>> texts;
  Sha256 sha256;
  sha256.Add(name);
  for (const Passage& passage : passages) {
    const std::string where = passage.row == 0 ? std::string(name) : absl::StrCat(name, " row ", passage.row);
    if (absl::StrContains(passage.text, '\0'))
      return InvalidArgument(where, " has a NUL character, so it is no text");
    for (std::string& text : SplitSentences(passage.text)) {
      if (text.size() > kMaxSentenceBytes)
        return InvalidArgument(where, " has a sentence past the limit of 8,000 bytes: ", Quoted(text));
      sha256.Add(absl::StrCat("\n", passage.row, " ", text));
      texts.emplace_back(&passage, std::move(text));
    }
    if (texts.size() > kMaxSentences)
      return InvalidArgument(name, " is past the limit of 100,000 sentences a document");
  }
  if (texts.empty()) return InvalidArgument(name, " has no text");
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.CurrentOrEmpty(request.graph()));
  ASSIGN_OR_RETURN(const model_registry::LiveModel live,
                   request.model().empty() ? model_registry::LiveModel() : models_.Require(request.model()));

  v1::DocumentReport report;
  v1::Document& document = *report.mutable_document();
  document.set_name(name);
  document.set_author(call.caller);
  *document.mutable_create_time() = TimestampFromMs(NowMs());
  document.set_sentence_count(texts.size());
  if (live) document.set_model(absl::StrCat(request.model(), " version ", live.version));
  const SentenceReader reader(*graph, live ? &live.template As<ServedTextModel>().model : nullptr);
  store::Database& database = graphs_.store().database();
  Proposals proposals(*graph);
  StagedSentences staged(database);
  for (int number = 0; auto& [passage, text] : texts) {
    if (++number % 256 == 0) RETURN_IF_ERROR(call.CheckWanted());
    v1::Sentence sentence;
    sentence.set_number(number);
    sentence.set_row(passage->row);
    sentence.set_text(std::move(text));
    reader.Read(passage->subject, sentence);
    RETURN_IF_ERROR(Propose(sentence, proposals, report));
    if (!request.validate_only()) RETURN_IF_ERROR(staged.Add(sentence));
  }
  const auto finish = [&](store::Transaction& transaction) -> absl::Status {
    const Queue queue(transaction, request.graph());
    if (request.validate_only()) {
      RETURN_IF_ERROR(proposals.Count(queue, *report.mutable_counts()));
    } else {
      RETURN_IF_ERROR(
          Documents(transaction, request.graph()).Publish(std::move(sha256).Hex(), staged, document));
      proposals.SetDocument(document.id());
      RETURN_IF_ERROR(proposals.Enqueue(queue, call, *report.mutable_counts()));
    }
    return SetStates(*graph, queue, *(*response.mutable_report() = report).mutable_sample());
  };
  if (request.validate_only()) return database.Read(finish);
  if (graph->revision() > 0) return graphs_.WriteBeside(call, *graph, response, finish);
  // A plant may have nothing but texts, so the first makes the graph, empty.

  const auto begin = [&](Draft& draft) {
    draft.change().mutable_revision()->set_summary(absl::StrCat("began with the document ", name));
    draft.Insist();
    return absl::OkStatus();
  };
  return graphs_.Apply(call, request.graph(),
                       {.draft = begin,
                        .report = [](const Snapshot&, const Snapshot&) {},
                        .commit = finish,
                        .may_create = true},
                       response);
}

absl::Status DocumentService::AddDocument(const Call& call, const v1::AddDocumentRequest& request,
                                          v1::AddDocumentResponse& response) {
  return Add(call, request, Trimmed(request.name()), std::array{Passage{request.text()}}, response);
}

absl::Status DocumentService::AddTableDocument(const Call& call, const v1::AddTableDocumentRequest& request,
                                               const Table& table, v1::AddTableDocumentResponse& response) {
  const Header header = FindHeader(table, [&](const Header& row) {
                          return row.Find({request.column()}).has_value();
                        }).value_or(ReadHeader(table));
  ASSIGN_OR_RETURN(const int column, header.Require(request.column()));
  ASSIGN_OR_RETURN(const int subject,
                   request.subject_column().empty() ? -1 : header.Require(request.subject_column()));
  std::vector<Passage> passages;
  for (int row = header.first_data_row; row < table.rows(); ++row) {
    const std::string_view about = subject < 0 ? "" : table.Cell(row, subject);
    if (!IsPlaceholder(table.Cell(row, column)))
      passages.push_back({table.Cell(row, column), IsPlaceholder(about) ? "" : about, table.source_row(row)});
  }
  return Add(call, request, table.source(), passages, response);
}

absl::Status DocumentService::ListDocuments(const Call&, const v1::ListDocumentsRequest& request,
                                            v1::ListDocumentsResponse& response) {
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  RETURN_IF_ERROR(graphs_.Current(request.graph()).status());
  return graphs_.store().database().Read([&](store::Transaction& transaction) {
    return Documents(transaction, request.graph()).List(page, response);
  });
}

absl::Status DocumentService::ListSentences(const Call&, const v1::ListSentencesRequest& request,
                                            v1::ListSentencesResponse& response) {
  ASSIGN_OR_RETURN(Page page, Page::Of(request));
  if (page.position == 0) page.position = std::max(1, request.first());
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  return graphs_.store().database().Read([&](store::Transaction& transaction) {
    RETURN_IF_ERROR(Documents(transaction, request.graph()).Read(request.document(), page, response));
    return SetStates(*graph, Queue(transaction, request.graph()), *response.mutable_sentences());
  });
}

absl::Status DocumentService::TrainTextModel(const Call& call, const v1::TrainTextModelRequest& request,
                                             v1::TrainTextModelResponse& response) {
  RETURN_IF_ERROR(CheckIdentifier("model", request.model()));
  RETURN_IF_ERROR(TrainingTexts::Of(request).status());
  return jobs_.Submit(call, kTextTrainJob, request.model(), request, response);
}

absl::Status DocumentService::EvaluateTextModel(const Call& call, const v1::EvaluateTextModelRequest& request,
                                                v1::EvaluateTextModelResponse& response) {
  ASSIGN_OR_RETURN(const model_registry::LiveModel live,
                   request.version() == 0 ? models_.Require(request.model())
                                          : models_.Load(request.model(), request.version()));
  const TextModel& model = live.As<ServedTextModel>().model;
  Labels labels = model.labels();
  ASSIGN_OR_RETURN(const std::vector<Example> examples, ParseExamples(request.examples(), labels));
  if (examples.empty()) return InvalidArgument("there is no example");
  Matches matches;
  for (const Example& example : examples) {
    RETURN_IF_ERROR(call.CheckWanted());
    matches.Add(example.annotation, model.Annotate(example.tokens));
  }
  *response.mutable_entities() = matches.entities();
  *response.mutable_relations() = matches.relations();
  response.set_model_version(live.version);
  return absl::OkStatus();
}

}  // namespace tundish::graph
