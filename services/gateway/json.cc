#include "services/gateway/json.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <google/protobuf/json/json.h>

#include <nlohmann/json.hpp>

#include "common/base/status.h"

namespace tundish::gateway {
namespace {

namespace pb = google::protobuf;

// Stops at the first null in an array, or at a syntax error.
class NullFinder : public nlohmann::json::json_sax_t {
 public:
  const absl::Status& status() const { return status_; }

  bool null() override {
    if (in_array_.empty() || !in_array_.back()) return true;
    status_ = InvalidArgument("the array ", Quoted(last_key_),
                              R"( holds a null; write a missing number as "NaN" and missing text as "")");
    return false;
  }
  bool parse_error(size_t position, const std::string&, const nlohmann::json::exception&) override {
    status_ = InvalidArgument("the request is not valid JSON at byte ", position);
    return false;
  }
  bool key(std::string& name) override {
    last_key_ = name;
    return true;
  }
  bool start_object(size_t) override { return Open(false); }
  bool start_array(size_t) override { return Open(true); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool boolean(bool) override { return true; }
  bool number_integer(int64_t) override { return true; }
  bool number_unsigned(uint64_t) override { return true; }
  bool number_float(double, const std::string&) override { return true; }
  bool string(std::string&) override { return true; }
  bool binary(binary_t&) override { return true; }

 private:
  bool Open(bool array) {
    in_array_.push_back(array);
    return true;
  }
  bool Close() {
    in_array_.pop_back();
    return true;
  }

  std::vector<bool> in_array_;
  std::string last_key_;
  absl::Status status_;
};

}  // namespace

absl::Status FromJson(std::string_view json, pb::Message& message) {
  if (json.empty()) return absl::OkStatus();
  if (absl::StrContains(json, "null")) {
    NullFinder finder;
    nlohmann::json::sax_parse(json, &finder);
    RETURN_IF_ERROR(finder.status());
  }
  absl::Status parsed = pb::json::JsonStringToMessage(json, &message);
  if (parsed.ok()) return parsed;
  // Protobuf pads its messages with spaces at random.
  std::string reason(parsed.message());
  absl::RemoveExtraAsciiWhitespace(&reason);
  return InvalidArgument("the request is not a valid ", message.GetDescriptor()->name(), ": ", reason);
}

absl::StatusOr<std::string> ToJson(const pb::Message& message) {
  pb::json::PrintOptions options;
  options.always_print_fields_with_no_presence = true;
  std::string json;
  const absl::Status printed = pb::json::MessageToJsonString(message, &json, options);
  if (!printed.ok()) return absl::InternalError(printed.message());
  return json;
}

}  // namespace tundish::gateway
