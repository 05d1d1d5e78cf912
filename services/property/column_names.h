// What a column's name says it holds, in English, Chinese, German and Russian.
#pragma once

#include <string>
#include <string_view>

#include "tundish/property/v1/card.pb.h"

namespace tundish::property {

inline constexpr std::string_view kCoilingTemperature = "coiling temperature";
inline constexpr std::string_view kThickness = "thickness";

struct Recognised {
  // Unspecified if the name says nothing.
  v1::ColumnRole role = v1::COLUMN_ROLE_UNSPECIFIED;
  // An element's symbol, a metallurgy variable, a result such as "yield strength", or one of the two above.
  std::string meaning;
  double to_mass_pct = 1;
};

Recognised Recognise(std::string_view column);

bool InPercent(std::string_view column);

}  // namespace tundish::property
