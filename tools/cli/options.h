// Flags that fill a request's fields as they are parsed.
#pragma once

#include "common/base/enum_words.h"
#include "tools/cli/context.h"

namespace tundish::cli {

// A flag without a value.
template <typename Request>
CLI::Option* AddSwitch(CLI::App& app, const std::string& name, Request& request, void (Request::*set)(bool),
                       const std::string& description) {
  return app.add_flag_callback(name, [&request, set] { (request.*set)(true); }, description);
}

// A flag or an argument with any number of values.
template <typename Field>
CLI::Option* AddList(CLI::App& app, const std::string& name, Field* field, const std::string& description) {
  using Values = std::vector<typename Field::value_type>;
  return app.add_option_function<Values>(
      name, [field](const Values& values) { field->Assign(values.begin(), values.end()); }, description);
}

// A flag whose value is an enum's word. Another word is refused with the choices.
template <typename Request, typename Enum>
CLI::Option* AddWord(CLI::App& app, const std::string& name, Request& request, void (Request::*set)(Enum),
                     const std::string& description) {
  const auto take = [&request, set, name](const std::string& word) {
    const absl::StatusOr<Enum> value = ParseEnumWord<Enum>(absl::StripPrefix(name, "--"), word);
    if (!value.ok()) throw CLI::ValidationError(name, std::string(value.status().message()));
    (request.*set)(*value);
  };
  return app.add_option_function<std::string>(name, take, description);
}

}  // namespace tundish::cli
