#pragma once

#include "common/server/server.h"
#include "tundish/diagnosis/v1/vibration.pb.h"

namespace tundish::diagnosis {

absl::Status AnalyseVibration(const v1::AnalyseVibrationRequest& request,
                              v1::AnalyseVibrationResponse& response);

// tundish.diagnosis.v1.VibrationService.
class VibrationService {
 public:
  void Mount(server::Handlers& handlers) { handlers.Add(this, &VibrationService::Analyse); }

 private:
  absl::Status Analyse(const Call&, const v1::AnalyseVibrationRequest& request,
                       v1::AnalyseVibrationResponse& response) {
    return AnalyseVibration(request, response);
  }
};

}  // namespace tundish::diagnosis
