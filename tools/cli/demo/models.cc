// The demo's models, which learn from simulated rows.
#include "tools/cli/demo/demo.h"
#include "tools/simulator/finishing_plant.h"
#include "tools/simulator/mes.h"
#include "tools/simulator/motor_fleet.h"
#include "tools/simulator/strip_mill.h"
#include "tundish/diagnosis/v1/failure.pb.h"
#include "tundish/property/v1/property.pb.h"
#include "tundish/route/v1/route.pb.h"

namespace tundish::cli {
namespace {

// Simulated rows must not replace a plant's own model.
absl::Status CheckModelIsOurs(const Context& context, std::string_view process, std::string_view model,
                              const Table& simulated) {
  ASSIGN_OR_RETURN(const client::Client service, context.Connect(process));
  ASSIGN_OR_RETURN(const std::string file, simulator::FirstFileOf(service, model));
  if (file.empty() || file == simulated.source()) return absl::OkStatus();
  return FailedPrecondition("this stack has a model ", Quoted(model),
                            " that is not the demo's; give the demo another folder with --data");
}

absl::Status LoadMotors(const Context& context) {
  constexpr std::string_view kModel = "motors";
  ASSIGN_OR_RETURN(const Table histories, simulator::SimulateMotorFleet(60, 0.25, 0));
  RETURN_IF_ERROR(CheckModelIsOurs(context, "diagnosis", kModel, histories));
  ASSIGN_OR_RETURN(const client::Client service, context.Connect("diagnosis"));
  diagnosis::v1::TrainFailureModelRequest request;
  request.set_model(kModel);
  request.mutable_settings()->set_unit("motor");
  request.mutable_settings()->set_time("day");
  request.set_request_id("demo motors");
  diagnosis::v1::TrainFailureModelResponse response;
  RETURN_IF_ERROR(service.Upload(request, histories, response));
  RETURN_IF_ERROR(WaitForJob(context, response.job()).status());

  ASSIGN_OR_RETURN(const Table running, simulator::SimulateMotorFleet(12, 1, 1));
  diagnosis::v1::ReportReadingsRequest readings;
  readings.set_model(kModel);
  running.ToProto(*readings.mutable_table());
  readings.set_request_id("demo readings");
  diagnosis::v1::ReportReadingsResponse fleet;
  RETURN_IF_ERROR(service.Call(readings, fleet));
  Tell(absl::StrCat("The demo model \"motors\" gives the risk of failure of ", fleet.machines_size(),
                    " simulated motors."));
  return absl::OkStatus();
}

absl::Status LoadStrip(const Context& context) {
  constexpr std::string_view kModel = simulator::kStripModel;
  constexpr int kCoils = 4000;
  ASSIGN_OR_RETURN(const Table coils, simulator::SimulateStrip(kCoils, 0));
  RETURN_IF_ERROR(CheckModelIsOurs(context, "property", kModel, coils));

  ASSIGN_OR_RETURN(const client::Client service, context.Connect("property"));
  property::v1::TrainPropertyModelRequest request;
  request.set_model(kModel);
  for (const char* target : {"yield_mpa", "tensile_mpa", "elongation_pct"})
    request.mutable_settings()->add_targets(target);
  request.set_request_id("demo");
  property::v1::TrainPropertyModelResponse response;
  RETURN_IF_ERROR(service.Upload(request, coils, response));

  property::v1::ImportSpecificationsRequest limits;
  limits.set_model(kModel);
  limits.set_request_id("demo specifications");
  ASSIGN_OR_RETURN(const Table sheet, simulator::StripSpecifications());
  property::v1::ImportSpecificationsResponse imported;
  RETURN_IF_ERROR(service.Upload(limits, sheet, imported));
  Tell(absl::StrCat("The demo model \"strip\" learns from ", kCoils, " simulated coils, and answers once ",
                    response.job().name(), " has ended."));
  return absl::OkStatus();
}

absl::Status LoadFinishing(const Context& context) {
  constexpr std::string_view kModel = simulator::kFinishingModel;
  constexpr int kCoils = 4000;
  ASSIGN_OR_RETURN(const simulator::Finishing plant,
                   simulator::SimulateFinishing({.coils = kCoils, .as_log = true}));
  RETURN_IF_ERROR(CheckModelIsOurs(context, "route", kModel, plant.history));
  route::v1::TrainRouteModelRequest request;
  request.set_model(kModel);
  request.set_request_id("demo");
  route::v1::RouteSettings& settings = *request.mutable_settings();
  settings.set_unit("coil_id");
  settings.set_step("aggregate");
  settings.set_time("time");
  settings.set_price("price");
  settings.set_cost("cost");
  ASSIGN_OR_RETURN(const client::Client service, context.Connect("route"));
  route::v1::TrainRouteModelResponse response;
  RETURN_IF_ERROR(service.Upload(request, plant.history, response));
  Tell(absl::StrCat("The demo model \"finishing\" learns from the routes of ", kCoils,
                    " simulated coils, and answers once ", response.job().name(), " has ended."));
  return absl::OkStatus();
}

}  // namespace

absl::Status LoadDemo(const Context& context) {
  // First, since it waits for its training.
  RETURN_IF_ERROR(LoadMotors(context));
  RETURN_IF_ERROR(LoadDemoUnits(context));
  RETURN_IF_ERROR(LoadDemoGraphs(context));
  RETURN_IF_ERROR(LoadFinishing(context));
  return LoadStrip(context);
}

}  // namespace tundish::cli
