#include "tools/cli/output.h"

#include <absl/functional/overload.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/time/time.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <iostream>

#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::cli {

Sheet::Sheet(const std::vector<std::string>& header) {
  for (const std::string& name : header) columns_.emplace_back(name);
}

void Sheet::Add(std::initializer_list<Cell> cells) {
  auto column = columns_.begin();
  for (const Cell& cell : cells) {
    std::visit(absl::Overload{[&](std::string_view text) { column->AddText(text); },
                              [&](auto number) { column->AddNumber(number); }},
               cell);
    ++column;
  }
}

std::string ToAlignedText(const Table& table) {
  // One long cell must not push the columns after it off the screen.
  constexpr int kMaxWidth = 60;
  std::vector<std::string> lines(table.rows() + 1);
  for (int c = 0; c < table.width(); ++c) {
    const Column& column = table.column(c);
    std::vector<std::string> cells = {Printable(column.name())};
    bool has_numbers = false;
    for (int row = 0; row < table.rows(); ++row) {
      const std::optional<double> number = column.TypedNumber(row);
      has_numbers = has_numbers || number;
      cells.push_back(number && *number != std::trunc(*number)
                          ? absl::StrFormat("%.*g", std::abs(*number) < 1000 ? 4 : 7, *number)
                          : Printable(column.Text(row)));
    }
    const int width = std::min(DisplayWidth(std::ranges::max(cells, {}, DisplayWidth)), kMaxWidth);
    for (size_t i = 0; i < lines.size(); ++i) {
      const std::string padding(std::max(width - DisplayWidth(cells[i]), 0), ' ');
      absl::StrAppend(&lines[i], has_numbers ? padding + cells[i] : cells[i] + padding, "  ");
    }
  }
  std::string text;
  for (const std::string& line : lines)
    absl::StrAppend(&text, absl::StripTrailingAsciiWhitespace(line), "\n");
  return text;
}

std::string ToJson(const Table& table) {
  std::string json = "[";
  for (int row = 0; row < table.rows(); ++row) {
    google::protobuf::Struct object;
    for (int c = 0; c < table.width(); ++c) {
      const Column& column = table.column(c);
      google::protobuf::Value& value = (*object.mutable_fields())[column.name()];
      if (const std::optional<double> number = column.TypedNumber(row); number && std::isfinite(*number)) {
        value.set_number_value(*number);
      } else if (column.Text(row).empty()) {
        value.set_null_value(google::protobuf::NULL_VALUE);
      } else {
        value.set_string_value(column.Text(row));
      }
    }
    std::string line;
    // It fails only on values that the lines above do not make.
    google::protobuf::util::MessageToJsonString(object, &line).IgnoreError();
    absl::StrAppend(&json, row == 0 ? "\n " : ",\n ", line);
  }
  return json + "\n]\n";
}

absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message) {
  std::string json;
  RETURN_IF_ERROR(google::protobuf::util::MessageToJsonString(message, &json,
                                                              {.add_whitespace = true,
                                                               .always_print_fields_with_no_presence = true,
                                                               .preserve_proto_field_names = true}));
  return json;
}

std::string TimeText(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(time.seconds()), absl::UTCTimeZone());
}

std::string ChanceText(double probability) {
  return probability < 0.005   ? "under 1 %"
         : probability > 0.995 ? "over 99 %"
                               : absl::StrFormat("%.0f %%", 100 * probability);
}

void Tell(std::string_view line) { std::cerr << Printable(line) << '\n'; }

}  // namespace tundish::cli
