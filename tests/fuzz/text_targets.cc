#include <absl/strings/str_split.h>
#include <sys/mman.h>

#include <numeric>

#include "common/base/paging.h"
#include "common/base/text.h"
#include "common/rules/statement.h"
#include "common/server/tokens.h"
#include "services/diagnosis/inference/bif.h"
#include "services/diagnosis/vibration/bearing_geometry.h"
#include "services/gateway/host_check.h"
#include "services/gateway/json.h"
#include "services/graph/json.h"
#include "services/graph/ontology/validation.h"
#include "services/graph/ontology/values.h"
#include "services/graph/questions/ask.h"
#include "services/graph/text/reading.h"
#include "services/graph/text/tokens.h"
#include "tests/fuzz/graphs.h"
#include "tests/fuzz/targets.h"
#include "tundish/property/v1/property.pb.h"

namespace tundish::fuzz {
namespace {

// For what arrives in a string field.
template <Target kRead>
absl::Status OfText(std::string_view input) {
  return IsText(input) ? kRead(input) : InvalidArgument("not text");
}

// False if a string of it is not UTF-8, so that no caller could read it.
bool CanBeSent(const google::protobuf::Message& message) {
  return std::unique_ptr<google::protobuf::Message>(message.New())
      ->ParseFromString(message.SerializeAsString());
}

absl::Status Bif(std::string_view input) {
  ASSIGN_OR_RETURN(const diagnosis::BayesianNetwork network, diagnosis::ParseBif(input));
  for (size_t v = 0; v < network.variables.size(); ++v) {
    const auto& values = network.graph.factors[v].values;
    const double sum = std::reduce(values.begin(), values.end());
    PROMISE(std::abs(sum * network.variables[v].states.size() / values.size() - 1) < 1e-6);
    PROMISE(IsText(network.variables[v].name) && std::ranges::all_of(network.variables[v].states, IsText));
  }
  return absl::OkStatus();
}

absl::Status Rule(std::string_view input) {
  ASSIGN_OR_RETURN(const rules::Statement rule, rules::Statement::Parse(input));
  PROMISE(IsText(rule.Text()) && IsText(rule.Sentence()));
  const absl::StatusOr<rules::Statement> again = rules::Statement::Parse(rule.Text());
  PROMISE(again.ok() && again->Sentence() == rule.Sentence());
  const auto number = [](std::string_view name) -> absl::StatusOr<int32_t> { return name.size(); };
  return rule.Numbered(number, number).status();
}

// A conversation, with a question on each line.
absl::Status Questions(std::string_view input) {
  graph::v1::AskRequest request;
  for (const std::string_view line : absl::StrSplit(input, absl::MaxSplits('\n', 3))) {
    request.set_question(line);
    graph::v1::AskResponse response;
    RETURN_IF_ERROR(graph::Ask(*Plant(), request, response));
    PROMISE(CanBeSent(response));
    *request.mutable_conversation() = response.conversation();
  }
  return absl::OkStatus();
}

absl::Status Sentences(std::string_view input) {
  static const graph::SentenceReader reader(*Plant(), nullptr);
  std::string kept;
  for (const std::string& text : graph::SplitSentences(input)) {
    graph::v1::Sentence sentence;
    sentence.set_text(text);
    reader.Read("descaling pump 1", sentence);
    PROMISE(CanBeSent(sentence));
    kept += text;
  }
  PROMISE(std::ranges::count_if(kept, absl::ascii_isgraph) ==
          std::ranges::count_if(input, absl::ascii_isgraph));
  return absl::OkStatus();
}

absl::Status Examples(std::string_view input) {
  graph::Labels labels;
  ASSIGN_OR_RETURN(const std::vector<graph::Example> examples, graph::ParseExamples(input, labels));
  for (const graph::Example& example : examples) {
    for (const graph::Span& span : example.annotation.entities)
      PROMISE(0 <= span.start && span.start < span.end && span.end <= example.tokens.size());
  }
  return absl::OkStatus();
}

absl::Status Ontology(std::string_view input) {
  graph::v1::Ontology ontology;
  RETURN_IF_ERROR(graph::ParseWrittenJson(input, ontology));
  RETURN_IF_ERROR(graph::ValidateOntology(ontology));
  for (const auto& type : ontology.types()) {
    for (const auto& attribute : type.attributes())
      PROMISE(IsText(graph::Objection(attribute.name(), attribute)));
  }
  return absl::OkStatus();
}

absl::Status Bearing(std::string_view input) {
  ASSIGN_OR_RETURN(const auto orders, diagnosis::vibration::ParseBearing(input));
  PROMISE(std::ranges::all_of(orders, [](double order) { return order > 0 && order <= 500; }));
  return absl::OkStatus();
}

absl::Status Tokens(std::string_view input) {
  static const int file = memfd_create("tokens", MFD_CLOEXEC);
  PROMISE(ftruncate(file, 0) == 0 && pwrite(file, input.data(), input.size(), 0) == input.size());
  ASSIGN_OR_RETURN(const auto grants, server::ReadGrants(absl::StrCat("/proc/self/fd/", file)));
  for (const server::Grant& grant : grants)
    PROMISE(grant.sha256.size() == 64 && grant.role != common::v1::ROLE_UNSPECIFIED && IsText(grant.name));
  return absl::OkStatus();
}

absl::Status PageToken(std::string_view input) {
  ASSIGN_OR_RETURN(const Page page, Page::Parse(1000, input));
  PROMISE(Page::Parse(1000, page.NextToken(INT64_MAX / 2)).ok());
  return absl::OkStatus();
}

// The gateway makes a message that quotes bytes into valid text as it sends it.
absl::Status AsSent(const absl::Status& status) {
  return {status.code(), status.ok() ? "" : gateway::ErrorResponse(status).body};
}

absl::Status RequestJson(std::string_view input) {
  property::v1::PredictPropertiesRequest request;
  RETURN_IF_ERROR(AsSent(gateway::FromJson(input, request)));
  PROMISE(CanBeSent(request));
  return absl::OkStatus();
}

// The header Host, a line break, and the header Origin.
absl::Status Host(std::string_view input) {
  const std::pair<std::string, std::string> headers = absl::StrSplit(input, absl::MaxSplits('\n', 1));
  RETURN_IF_ERROR(AsSent(gateway::CheckHostAndOrigin(
      {.headers = {{"host", headers.first}, {"origin", headers.second}}}, {"mill.example"})));
  PROMISE(absl::EndsWithIgnoreCase(headers.second, "://" + headers.first));
  return absl::OkStatus();
}

}  // namespace

Targets TextTargets() {
  return {{"bearing", OfText<Bearing>},
          {"bif", OfText<Bif>},
          {"examples", OfText<Examples>},
          {"host", Host},
          {"ontology", OfText<Ontology>},
          {"page_token", OfText<PageToken>},
          {"questions", OfText<Questions>},
          {"request_json", RequestJson},
          {"rule", OfText<Rule>},
          {"sentences", OfText<Sentences>},
          {"tokens", Tokens}};
}

}  // namespace tundish::fuzz
