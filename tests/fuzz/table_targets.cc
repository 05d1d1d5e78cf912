#include <absl/strings/str_split.h>

#include "common/datasets/times.h"
#include "common/links/triple_file.h"
#include "common/table/numbers.h"
#include "common/table_readers/read_table.h"
#include "services/diagnosis/failure/preparation.h"
#include "services/diagnosis/tables/case_knowledge.h"
#include "services/diagnosis/vibration/record.h"
#include "services/graph/json.h"
#include "services/graph/mappings/sheet_layout.h"
#include "services/graph/units/sheet_columns.h"
#include "services/graph/units/unit_sheet.h"
#include "services/property/preparation.h"
#include "services/property/specification_sheet.h"
#include "services/route/history.h"
#include "services/route/settings.h"
#include "tests/fuzz/graphs.h"
#include "tests/fuzz/targets.h"

namespace tundish::fuzz {
namespace {

using datasets::Frame;

absl::StatusOr<Frame> FrameOf(const Table& table) {
  return Frame::Read(table, [](std::string_view column) { return column.size() <= 2; });
}

template <absl::Status (*kRead)(const Table&)>
absl::Status OfTable(std::string_view input) {
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTable("f", input));
  return kRead(table);
}

template <absl::Status (*kRead)(const Frame&)>
absl::Status OfFrame(std::string_view input) {
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTable("f", input));
  ASSIGN_OR_RETURN(const Frame frame, FrameOf(table));
  return kRead(frame);
}

// A cell on each line. Its values, written out, read the same.
absl::Status Numbers(std::string_view input) {
  if (!IsText(input)) return InvalidArgument("not text");
  Column cells, written;
  for (const std::string_view line : absl::StrSplit(input, '\n')) cells.AddText(line);
  ASSIGN_OR_RETURN(const NumberColumn numbers, ParseNumbers(Table::Make("f", {cells}).value(), 0, 0));
  for (const double value : numbers.values) written.AddText(NumberText(value));
  const absl::StatusOr<NumberColumn> again = ParseNumbers(Table::Make("f", {written}).value(), 0, 0);
  PROMISE(again.ok());
  for (int row = 0; row < cells.size(); ++row)
    PROMISE(std::isnan(numbers.values[row]) || again->values[row] == numbers.values[row]);
  return absl::OkStatus();
}

absl::Status Times(std::string_view input) {
  if (!IsText(input)) return InvalidArgument("not text");
  datasets::Series cells{.texts = absl::StrSplit(input, '\n')};
  cells.numbers.assign(cells.texts.size(), NAN);
  ASSIGN_OR_RETURN(const datasets::Times times, datasets::ReadTimes(cells));
  for (const double time : times.values) {
    if (std::isnan(time)) continue;
    const auto again = datasets::ReadTimes({.numbers = {NAN}, .texts = {datasets::TimeAsText(time, true)}});
    PROMISE(again.ok() && std::abs(again->values[0] - time) < 0.001);
  }
  return absl::OkStatus();
}

// Titles, headers, units and limits of detection; and the way to the store and back.
absl::Status Stored(const Frame& frame) {
  if (frame.rows() == 0) return absl::OkStatus();
  const Frame again = Frame::FromProto(frame.ToProto(0, frame.rows()));
  PROMISE(again.names() == frame.names());
  for (int c = 0; c < frame.columns().size(); ++c) {
    for (int row = 0; row < frame.rows(); ++row) {
      PROMISE(!std::isinf(frame.columns()[c].numbers[row]));
      PROMISE(again.columns()[c].Word(row) == frame.columns()[c].Word(row));
    }
  }
  return frame.ToTable().status();
}

absl::Status Import(const Table& table) { return Imported(Plant(), table, {}).status(); }

// A mapping as JSON, a form feed, and its sheet.
absl::Status Mapping(std::string_view input) {
  const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(input, absl::MaxSplits('\f', 1));
  if (!IsText(parts.first)) return InvalidArgument("not text");
  graph::v1::ImportTableRequest request;
  RETURN_IF_ERROR(graph::ParseWrittenJson(parts.first, request));
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTable("f", parts.second));
  return Imported(Plant(), table, request).status();
}

absl::Status Units(const Table& table) {
  ASSIGN_OR_RETURN(const Frame frame, FrameOf(table));
  ASSIGN_OR_RETURN(const auto roles, graph::units::RolesOf(frame, {}));
  RETURN_IF_ERROR(graph::units::CheckRoles(frame, roles));
  ASSIGN_OR_RETURN(const auto sheet, graph::units::UnitSheet::Make(table, frame, roles, "coil"));
  for (int row = 0; row < frame.rows(); ++row) {
    const auto [reports, problem] = sheet.Read(row);
    PROMISE(IsText(problem) && !(reports.empty() && problem.empty()));
  }
  return absl::OkStatus();
}

absl::Status Triples(const Table& table) {
  links::LinkData data;
  data.relations.Add("causes");
  return links::NumberTriples(table, data).status();
}

absl::Status Specifications(const Table& table) {
  return property::ReadSpecifications(table,
                                      [](std::string_view name) -> absl::StatusOr<std::string> {
                                        if (name != "yield" && name != "tensile")
                                          return NoSuch("target", name, {"yield", "tensile"});
                                        return std::string(name);
                                      })
      .status();
}

absl::Status Vibration(const Table& table) {
  diagnosis::v1::AnalyseVibrationRequest request;
  table.ToProto(*request.mutable_table());
  ASSIGN_OR_RETURN(const auto record, diagnosis::vibration::ReadRecord(request));
  PROMISE(record.rate_hz > 0 && std::isfinite(record.rate_hz));
  return absl::OkStatus();
}

absl::Status Coils(const Frame& frame) {
  property::v1::TrainingSettings settings;
  settings.add_targets("yield");
  return property::Prepare(frame, settings).status();
}

absl::Status Cases(const Frame& frame) {
  diagnosis::v1::DiagnosisSettings settings;
  settings.add_causes("cause");
  return diagnosis::PrepareCases(frame, frame.rows(), settings).status();
}

absl::Status Lives(const Frame& frame) {
  diagnosis::v1::FailureSettings settings;
  settings.set_unit("motor");
  settings.set_time("time");
  if (frame.Find("failed")) settings.set_failed("failed");
  return diagnosis::failure::Prepare(frame, settings).status();
}

absl::Status Routes(const Frame& frame) {
  route::v1::RouteSettings settings;
  settings.set_maximise("price");
  if (frame.Find("route")) {
    settings.set_route("route");
  } else {
    settings.set_unit("coil");
    settings.set_step("step");
    settings.set_time("time");
  }
  return route::History::Read(frame, settings).status();
}

}  // namespace

Targets TableTargets() {
  return {{"cases", OfFrame<Cases>},
          {"coils", OfFrame<Coils>},
          {"header", OfFrame<Stored>},
          {"import", OfTable<Import>},
          {"lives", OfFrame<Lives>},
          {"mapping", Mapping},
          {"numbers", Numbers},
          {"routes", OfFrame<Routes>},
          {"specifications", OfTable<Specifications>},
          {"times", Times},
          {"triples", OfTable<Triples>},
          {"units", OfTable<Units>},
          {"vibration", OfTable<Vibration>}};
}

}  // namespace tundish::fuzz
