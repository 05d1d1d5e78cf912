#include "common/base/enum_words.h"
#include "common/base/text.h"
#include "tools/cli/job_start.h"
#include "tools/cli/knowledge/groups.h"
#include "tools/cli/knowledge/proposing.h"
#include "tundish/graph/v1/documents.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = graph::v1;

std::string StateText(const v1::Finding& finding) {
  if (finding.denied()) return "denied";
  return finding.state() == v1::REVIEW_STATE_UNSPECIFIED ? ""
         : finding.state() == v1::REVIEW_STATE_ACCEPTED  ? "recorded"
                                                         : EnumWord(finding.state());
}

std::string SentencesText(const google::protobuf::RepeatedPtrField<v1::Sentence>& sentences) {
  std::string text;
  for (const v1::Sentence& sentence : sentences) {
    absl::StrAppendFormat(&text, "%5d  %s\n", sentence.number(), Printable(sentence.text()));
    for (const v1::Finding& finding : sentence.findings()) {
      const v1::Triple& fact = finding.triple();
      const std::string state = StateText(finding);
      absl::StrAppend(&text, "         ",
                      Printable(absl::StrCat(fact.head(), " —", fact.relation(), "→ ", fact.tail())),
                      state.empty() ? "" : absl::StrCat(" (", state, ")"), "\n");
    }
  }
  return text;
}

struct Read {
  v1::AddTableDocumentRequest request;
  std::vector<std::string> files;
};

absl::StatusOr<v1::DocumentReport> Send(const Context& context, const v1::AddTableDocumentRequest& settings,
                                        const std::string& file) {
  if (!settings.column().empty()) {
    v1::AddTableDocumentResponse response;
    RETURN_IF_ERROR(context.Upload("graph", settings, file, response));
    return response.report();
  }
  const std::string name = std::filesystem::path(file).filename();
  for (const char* ending : {".csv", ".tsv", ".xls", ".parquet"}) {
    if (absl::StrContains(absl::AsciiStrToLower(name), ending))
      return InvalidArgument(name, " is a table; say which column has the texts, with --column");
  }
  v1::AddDocumentRequest request;
  request.set_graph(settings.graph());
  request.set_model(settings.model());
  request.set_validate_only(settings.validate_only());
  request.set_name(name);
  ASSIGN_OR_RETURN(*request.mutable_text(), ReadMessageText(context, file));
  v1::AddDocumentResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  return response.report();
}

absl::Status RunRead(Context& context, Read& given) {
  Sheet sheet({"document", "name", "sentences", "findings", "denied", "queued"});
  std::string text;
  v1::DocumentReport report;
  for (const std::string& file : given.files) {
    const absl::StatusOr<v1::DocumentReport> sent = Send(context, given.request, file);
    if (!sent.ok() && !text.empty()) RETURN_IF_ERROR(context.Print(sheet, nullptr, text));
    ASSIGN_OR_RETURN(report, sent);
    const v1::Document& document = report.document();
    sheet.Add({document.id(), document.name(), document.sentence_count(), document.finding_count(),
               report.denied(), report.counts().queued()});
    absl::StrAppend(
        &text, Printable(document.name()), ": ", Counted(document.sentence_count(), "sentence"), ", ",
        Counted(document.finding_count(), "finding"),
        report.denied() > 0 ? absl::StrCat(", of which ", report.denied(), " denied") : "", "\n  ",
        document.id() == 0 ? "Dry run; it would have " : absl::StrCat("Document ", document.id(), ": "),
        CountsText(report.counts()), "\n", document.id() == 0 ? SentencesText(report.sample()) : "");
  }
  return context.Print(sheet, given.files.size() == 1 ? &report : nullptr, text);
}

absl::Status RunList(Context& context, v1::ListDocumentsRequest& request) {
  v1::ListDocumentsResponse response;
  RETURN_IF_ERROR(context.CallAllPages("graph", request, response));
  Sheet sheet({"document", "name", "sentences", "findings", "model", "author", "added"});
  for (const v1::Document& document : response.documents()) {
    sheet.Add({document.id(), document.name(), document.sentence_count(), document.finding_count(),
               document.model(), document.author(), TimeText(document.create_time())});
  }
  return context.Print(sheet, &response);
}

absl::Status RunShow(Context& context, v1::ListSentencesRequest& request) {
  v1::ListSentencesResponse response;
  request.set_page_size(1);
  RETURN_IF_ERROR(request.first() == 0 ? context.CallAllPages("graph", request, response)
                                       : context.Call("graph", request, response));
  Sheet sheet({"sentence", "row", "text", "head", "relation", "tail", "score", "cue", "state"});
  for (const v1::Sentence& sentence : response.sentences()) {
    const Cell row = sentence.row() == 0 ? Cell(NAN) : Cell(sentence.row());
    if (sentence.findings().empty())
      sheet.Add({sentence.number(), row, sentence.text(), "", "", "", NAN, "", ""});
    for (const v1::Finding& finding : sentence.findings()) {
      const v1::Triple& fact = finding.triple();
      sheet.Add({sentence.number(), row, sentence.text(), fact.head(), fact.relation(), fact.tail(),
                 finding.score(), finding.cue(), StateText(finding)});
    }
  }
  return context.Print(sheet, &response, SentencesText(response.sentences()));
}

struct Train {
  JobStart<v1::TrainTextModelRequest> start;
  std::string file, valid;
};

absl::Status RunTrain(Context& context, Train& given) {
  ASSIGN_OR_RETURN(*given.start.request.mutable_examples(), ReadMessageText(context, given.file));
  if (!given.valid.empty()) {
    ASSIGN_OR_RETURN(*given.start.request.mutable_valid_examples(), ReadMessageText(context, given.valid));
  }
  v1::TrainTextModelResponse response;
  RETURN_IF_ERROR(context.Call("graph", given.start.request, response));
  if (given.start.no_wait) return PrintJob(context, response.job());
  ASSIGN_OR_RETURN(const common::v1::Job job, WaitForJob(context, response.job()));
  ASSIGN_OR_RETURN(const auto version, ResultOf<common::v1::ModelVersion>(job));
  Tell(job.message());
  return PrintModelCard(context, version);
}

struct Evaluate {
  v1::EvaluateTextModelRequest request;
  std::string file;
};

absl::Status RunEvaluate(Context& context, Evaluate& given) {
  ASSIGN_OR_RETURN(*given.request.mutable_examples(), ReadMessageText(context, given.file));
  v1::EvaluateTextModelResponse response;
  RETURN_IF_ERROR(context.Call("graph", given.request, response));
  Sheet sheet({"what", "f1", "precision", "recall", "annotated", "found", "right"});
  for (const auto& [what, score] :
       {std::pair("entities", response.entities()), {"relations", response.relations()}})
    sheet.Add({what, score.f1(), score.precision(), score.recall(), score.annotated(), score.found(),
               score.right()});
  return context.Print(sheet, &response);
}

void AddTextModelCommands(CLI::App& text, Context& context) {
  const auto train = context.AddCommand(
      text, "train", "Learn to find entities and relations from annotated examples", RunTrain);
  v1::TrainTextModelRequest& request = train.values.start.request;
  AddModelArgument(train.app, request);
  train.app.add_option("FILE", train.values.file, "An example as JSON on each line")->required();
  train.app.add_option("--valid", train.values.valid, "Examples to score it on [a tenth of FILE]");
  AddNumber(train.app, "--type-depth", request, &v1::TrainTextModelRequest::set_type_depth,
            "Parts of a type such as Object/Pump that count [1]");
  AddNumber(train.app, "--seed", request, &v1::TrainTextModelRequest::set_seed, "The random seed [0]");
  AddJobFlags(train.app, train.values.start);
  context.AddEncodingFlag(train.app);

  const auto evaluate =
      context.AddCommand(text, "evaluate", "Score a text model on annotated examples", RunEvaluate);
  AddModelArgument(evaluate.app, evaluate.values.request);
  evaluate.app.add_option("FILE", evaluate.values.file, "An example as JSON on each line")->required();
  AddNumber(evaluate.app, "--model-version", evaluate.values.request,
            &v1::EvaluateTextModelRequest::set_version, "[the live one]");
  context.AddEncodingFlag(evaluate.app);
}

}  // namespace

void AddTextCommands(CLI::App& app, Context& context) {
  CLI::App& text = Context::AddGroup(app, "text", "Find facts in reports and work orders");
  const auto [read, given] =
      context.AddCommand(text, "read", "Keep documents, and queue what they state for review", RunRead);
  AddGraphArgument(read, given.request);
  read.add_option("FILE", given.files, "Plain text, or a table with --column")->required();
  CLI::Option* column =
      read.add_option("--column", *given.request.mutable_column(), "The table's column with the texts");
  read.add_option("--subject", *given.request.mutable_subject_column(),
                  "Its column with the machine or product of each text")
      ->needs(column);
  read.add_option("--model", *given.request.mutable_model(),
                  "A text model, besides names and causal phrases");
  AddDryRunFlag(read, given.request);
  context.AddFileFlags(read);

  const auto list = context.AddCommand(text, "list", "A graph's documents", RunList);
  AddGraphArgument(list.app, list.values);
  const auto show = context.AddCommand(text, "show", "A document's sentences, with their findings", RunShow);
  AddGraphArgument(show.app, show.values);
  AddNumber(show.app, "DOCUMENT", show.values, &v1::ListSentencesRequest::set_document, "Its id")->required();
  AddNumber(show.app, "--sentence", show.values, &v1::ListSentencesRequest::set_first, "Only this one");
  AddTextModelCommands(text, context);
}

}  // namespace tundish::cli
