// Every method of the API, as its descriptor gives it, with each lesser token and with a bad value in each
// field.
#include <google/protobuf/text_format.h>

#include "common/base/rpc_methods.h"
#include "common/base/services.h"
#include "common/base/text.h"
#include "tests/stress/length.h"
#include "tests/stress/trained_stack.h"
#include "tundish/common/v1/jobs.pb.h"

namespace tundish::test {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;
using Request = std::unique_ptr<pb::Message>;

// Messages within messages are filled to this depth.
constexpr int kDepth = 3;

std::vector<const pb::MethodDescriptor*> AllMethods() {
  std::vector<const pb::MethodDescriptor*> methods;
  const std::filesystem::path protos = SourcePath("protos");
  for (const auto& entry : std::filesystem::recursive_directory_iterator(protos / "tundish")) {
    if (entry.path().extension() != ".proto") continue;
    const pb::FileDescriptor* const file = pb::DescriptorPool::generated_pool()->FindFileByName(
        entry.path().lexically_relative(protos).string());
    for (int s = 0; s < file->service_count(); ++s) {
      for (int m = 0; m < file->service(s)->method_count(); ++m)
        methods.push_back(file->service(s)->method(m));
    }
  }
  // Those that delete go last, so that the others find something.
  std::ranges::sort(methods, {}, [](const auto* method) {
    return std::pair(method->name().starts_with("Delete"), method->full_name());
  });
  return methods;
}

// Each as a message in text format with that field alone.
std::vector<std::string> BadValues(const pb::Descriptor& type, int depth) {
  std::vector<std::string> all;
  for (int i = 0; i < type.field_count(); ++i) {
    const Field& field = *type.field(i);
    std::vector<std::string> values;
    switch (field.cpp_type()) {
      case Field::CPPTYPE_STRING:
        values = {"''",
                  "' '",
                  "'no such thing'",
                  R"('a\0b')",
                  "'<b>\\\"%s;--'",
                  "'" + std::string(70'000, 'x') + "'"};
        break;
      case Field::CPPTYPE_DOUBLE:
      case Field::CPPTYPE_FLOAT:
        values = {"nan", "inf", "-1", "0", "1e38"};
        break;
      case Field::CPPTYPE_INT32:
        values = {"-1", "0", "2147483647", "-2147483648"};
        break;
      case Field::CPPTYPE_INT64:
        values = {"-1", "9223372036854775807", "-9223372036854775808"};
        break;
      case Field::CPPTYPE_UINT32:
      case Field::CPPTYPE_UINT64:
        values = {"4294967295"};
        break;
      case Field::CPPTYPE_ENUM:
        values = {"0", "99", "-1"};
        break;
      case Field::CPPTYPE_BOOL:
        values = {"true"};
        break;
      case Field::CPPTYPE_MESSAGE:
        values = {"{}"};
        for (const std::string& inner :
             depth > 1 ? BadValues(*field.message_type(), depth - 1) : std::vector<std::string>())
          values.push_back("{" + inner + "}");
    }
    for (const std::string& value : values) all.push_back(absl::StrCat(field.name(), ": ", value));
  }
  return all;
}

// It names what the stack has, wherever its fields have the usual names.
Request UsualRequest(const pb::MethodDescriptor& method, const std::string& entity) {
  Request request(Prototype(*method.input_type()).New());
  const std::string model = method.service()->name() == "FailureService" ? "motors" : "g";
  for (const auto& [name, value] : std::map<std::string, std::string>{
           {"graph", "g"}, {"model", model}, {"defect", entity}, {"entity", entity}}) {
    const Field* const field = method.input_type()->FindFieldByName(name);
    if (field != nullptr && field->type() == Field::TYPE_STRING && !field->is_repeated())
      request->GetReflection()->SetString(request.get(), field, value);
  }
  return request;
}

class EveryMethod : public TrainedStack {
 protected:
  // A valid request where a feature has one, so that the bad value gets past the first checks.
  std::pair<Request, std::shared_ptr<const Table>> RequestOf(const pb::MethodDescriptor& method,
                                                             const std::string& bad) const {
    const auto feature = std::ranges::find(features_, method.input_type(),
                                           [](const Feature& one) { return one.request->GetDescriptor(); });
    Request request = UsualRequest(method, works().defect());
    if (feature != features_.end()) request->CopyFrom(*feature->request);
    EXPECT_TRUE(pb::TextFormat::MergeFromString(bad, request.get())) << bad.substr(0, 200);
    const bool whole = feature != features_.end() && !bad.starts_with("table:");
    return {std::move(request), whole ? feature->table : std::make_shared<Table>()};
  }

  // A job that it starts is cancelled.
  absl::Status Ask(const client::Client& client, const pb::MethodDescriptor& method, const std::string& bad,
                   std::optional<std::string> token = {}) const {
    const auto [request, table] = RequestOf(method, bad);
    const Request response(Prototype(*method.output_type()).New());
    const client::CallOptions options = {
        .token = std::move(token), .timeout = absl::Seconds(30), .retry_for = {}};
    absl::Status status = Send(client, *request, *table, *response, options);
    if (const Field* const field = method.output_type()->FindFieldByName("job");
        status.ok() && field != nullptr) {
      common::v1::CancelJobRequest cancel;
      cancel.set_name(
          static_cast<const common::v1::Job&>(response->GetReflection()->GetMessage(*response, field))
              .name());
      common::v1::CancelJobResponse cancelled;
      client.Call(cancel, cancelled).IgnoreError();
    }
    return status;
  }
};

TEST_F(EveryMethod, RefusesLesserTokensAndSurvivesABadValueInEachField) {
  const std::string before = Run({"status"});
  const std::map<common::v1::Role, std::string> lesser = {
      {common::v1::ROLE_READER, std::string(Trimmed(Run({"tokens", "add", "r", "--role", "reader"})))},
      {common::v1::ROLE_EDITOR, std::string(Trimmed(Run({"tokens", "add", "e", "--role", "editor"})))}};
  std::vector<std::pair<std::string_view, client::Client>> clients;
  for (const std::string_view process : kProcesses | std::views::drop(1))
    clients.emplace_back(process, Must(stack_->Connect(process)));
  int calls = 0;
  for (const pb::MethodDescriptor* const method : AllMethods()) {
    int servers = 0;
    for (const auto& [process, client] : clients) {
      SCOPED_TRACE(absl::StrCat(process, " ", method->full_name()));
      const absl::Status anonymous = Ask(client, *method, "", "");
      if (absl::IsUnimplemented(anonymous)) continue;
      ++servers;
      EXPECT_EQ(anonymous.code(), absl::StatusCode::kUnauthenticated);
      for (const auto& [role, token] : lesser) {
        if (role < RoleFor(*method) && process != "rule_miner")
          EXPECT_EQ(Ask(client, *method, "", token).code(), absl::StatusCode::kPermissionDenied);
      }
      for (const std::string& bad : BadValues(*method->input_type(), kDepth)) {
        const absl::Status status = Ask(client, *method, bad);
        ++calls;
        using enum absl::StatusCode;
        EXPECT_THAT(status.code(), testing::AnyOf(kOk, kInvalidArgument, kNotFound, kFailedPrecondition,
                                                  kAlreadyExists, kPermissionDenied, kAborted))
            << bad.substr(0, 120) << " gives " << status.message().substr(0, 300);
        if (absl::IsUnavailable(status))
          ASSERT_TRUE(Eventually([&] { return client.CheckHealth(absl::Seconds(1)).ok(); }));
      }
    }
    EXPECT_GT(servers, 0) << method->full_name();
  }
  Say(calls, " calls with a bad value to ", AllMethods().size(), " methods");
  EXPECT_GT(calls, 5'000);
  // With the same process ids.
  EXPECT_EQ(Run({"status"}), before);
}

}  // namespace
}  // namespace tundish::test
