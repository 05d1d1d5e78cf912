#include "tools/cli/units/commands.h"

#include "common/base/time.h"
#include "common/datasets/times.h"
#include "tools/cli/demo/demo.h"

namespace tundish::cli {

absl::StatusOr<graph::v1::GetUnitResponse> GetUnit(const client::Client& graph, std::string_view id) {
  graph::v1::GetUnitRequest request;
  request.set_id(id);
  graph::v1::GetUnitResponse response;
  RETURN_IF_ERROR(graph.Call(request, response));
  return response;
}

void PeriodFlags::AddTo(CLI::App& app) {
  app.add_option("--from", from,
                 "The period's start, such as \"2026-03-01 06:00\"; UTC unless it has an offset");
  app.add_option("--until", until, "Its end, which is not part of it");
}

absl::Status PeriodFlags::Parse(const std::string& flag, const std::string& text,
                                google::protobuf::Timestamp& time) {
  const absl::StatusOr<datasets::Times> read =
      datasets::ReadTimes({.name = flag, .numbers = {NAN}, .texts = {text}});
  if (!read.ok() || !read->dated || !(read->values[0] >= 0))
    return InvalidArgument(flag, " ", Quoted(text), " is not a time such as \"2026-03-01 06:00\"");
  time = TimestampFromMs(std::llround(1000 * read->values[0]));
  return absl::OkStatus();
}

void AddUnitCommands(CLI::App& app, Context& context) {
  CLI::App& units =
      Context::AddGroup(app, "units", "Record and trace heats, slabs and coils, and find a unit's cause");
  AddGenealogyCommands(units, context);
  AddUnitCauseCommands(units, context);
  AddAssociationCommand(units, context);
  AddPlayCommand(units, context);
}

}  // namespace tundish::cli
