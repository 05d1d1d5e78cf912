// Columns that no learner may take as inputs, since a model would learn the past by heart from them.
#pragma once

#include <optional>
#include <string>

#include "common/datasets/frame.h"

namespace tundish::datasets {

// `list` has a comma before and after each of its words.
bool IsListed(std::string_view word, std::string_view list);

// "group", "heat no" and the like.
bool NamesAGroup(std::string_view column);

// In words, if its name or its cells show that it is an identifier, a row or fold number, or a time.
std::optional<std::string> WhyAnIdentifier(const Series& series);

// Pearson's, over the rows where both have a value; 0 if there are too few or either is constant.
double Correlation(const std::vector<double>& a, const std::vector<double>& b);

}  // namespace tundish::datasets
