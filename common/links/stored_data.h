// What a model was trained on, as bytes in its file.
#pragma once

#include <absl/status/statusor.h>

#include "common/links/link_data.h"

namespace tundish::links {

std::string SaveLinkData(const LinkData& data);

// DATA_LOSS if the bytes are damaged.
absl::StatusOr<LinkData> LoadLinkData(std::string_view bytes);

}  // namespace tundish::links
