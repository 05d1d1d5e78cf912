#pragma once

#include "tools/cli/context.h"
#include "tundish/common/v1/models.pb.h"
#include "tundish/route/v1/card.pb.h"

namespace tundish::cli {

// Version 0 is the live one.
inline absl::StatusOr<route::v1::RouteCard> RouteCardOf(const Context& context, const std::string& model,
                                                        int version = 0) {
  common::v1::GetModelVersionRequest request;
  request.set_model(model);
  request.set_version(version);
  common::v1::GetModelVersionResponse response;
  RETURN_IF_ERROR(context.Call("route", request, response));
  route::v1::RouteCard card;
  response.version().card().details().UnpackTo(&card);
  return card;
}

}  // namespace tundish::cli
