#include "tools/cli/context.h"

#include <absl/strings/strip.h>

#include <cstdio>

#include "common/base/address.h"
#include "common/base/encodings.h"
#include "common/base/files.h"
#include "common/base/services.h"
#include "common/base/text.h"
#include "common/base/token_file.h"
#include "common/table/csv_writer.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::cli {
namespace {

absl::Status Write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot write the output");
}

// Settings as Windows saves them too.
class ConfigFile : public CLI::ConfigTOML {
  std::vector<CLI::ConfigItem> from_config(std::istream& file) const override {
    const absl::StatusOr<std::string> text = DecodeText(std::string(std::istreambuf_iterator(file), {}));
    if (!text.ok()) throw CLI::ConfigError("the config file is not text; save it as UTF-8");
    std::istringstream lines(*text);
    return CLI::ConfigTOML::from_config(lines);
  }
};

}  // namespace

CLI::Option* AddRepeatable(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                           const std::string& description) {
  return app.add_option(name, values, description)->allow_extra_args(false);
}

absl::StatusOr<std::pair<std::string, std::string>> SplitAssignment(std::string_view flag,
                                                                    std::string_view text, size_t equals) {
  if (equals == std::string_view::npos)
    return InvalidArgument(flag, " ", Quoted(text), " needs an = between its two parts");
  return std::pair(std::string(Trimmed(text.substr(0, equals))),
                   std::string(Trimmed(text.substr(equals + 1))));
}

absl::Status RowsFailed(int failed, int rows) {
  if (failed == rows) return InvalidArgument("no row has an answer");
  if (failed > 0) Tell(absl::StrCat("No answer for ", failed, " of ", rows, " rows."));
  return absl::OkStatus();
}

Context::Context(CLI::App& app) {
  app.fallthrough();
  app.require_subcommand(1);
  app.set_config("--config", "", "A file of flags, such as server = \"mill:7400\"")
      ->envname("TUNDISH_CONFIG");
  app.config_formatter(std::make_shared<ConfigFile>());
  app.allow_config_extras(CLI::config_extras_mode::error);
  app.add_option("--data", data_, "A local stack's folder [~/.local/share/tundish]")->envname("TUNDISH_DATA");
  app.add_option("--format", format_, "How to print the answer")
      ->check(CLI::IsMember({"table", "csv", "json"}));
  const std::string remote = "Remote stack";
  app.add_option("--server", server_, "HOST:PORT of its gateway; its services have the next ports")
      ->group(remote);
  AddRepeatable(app, "--address", addresses_, "SERVICE=HOST:PORT of a service that is elsewhere")
      ->group(remote);
  app.add_option("--token-file", token_file_, "A file with the token; or set TUNDISH_TOKEN")->group(remote);
  app.add_option("--tls-ca", security_.ca_file, "PEM authority of its certificates")->group(remote);
  app.add_option("--tls-cert", security_.cert_file, "PEM certificate to show")->group(remote);
  app.add_option("--tls-key", security_.key_file, "PEM key of that certificate")->group(remote);
  app.add_flag("--mesh-tls", security_.mesh_tls, "A service mesh encrypts the traffic")->group(remote);
}

CLI::App& Context::AddRunner(CLI::App& parent, const std::string& name, const std::string& description,
                             std::function<absl::Status()> run) {
  return *parent.add_subcommand(name, description)
              ->require_subcommand(0, 0)
              ->callback([this, run = std::move(run)] { chosen_ = run; });
}

CLI::App& Context::AddGroup(CLI::App& parent, const std::string& name, const std::string& description) {
  return *parent.add_subcommand(name, description)->require_subcommand(1);
}

void Context::AddEncodingFlag(CLI::App& command) {
  command.add_option("--encoding", read_options_.encoding,
                     "Of a text file that is not UTF-8, such as windows-1252");
}

void Context::AddFileFlags(CLI::App& command) {
  AddEncodingFlag(command);
  command.add_option("--delimiter", read_options_.delimiter,
                     "Between a text file's cells: one character, or tab");
  command.add_option("--sheet", read_options_.sheet, "Of a workbook with several sheets");
}

absl::StatusOr<std::string> Context::AddressOf(std::string_view process) const {
  for (std::string_view entry : addresses_) {
    if (absl::ConsumePrefix(&entry, absl::StrCat(process, "=")) ||
        absl::ConsumePrefix(&entry, Dashed(process) + "="))
      return std::string(entry);
  }
  if (!server_.empty()) {
    ASSIGN_OR_RETURN(const Address gateway, Address::Parse(server_));
    return absl::StrCat(server_.substr(0, server_.rfind(':') + 1), PortOf(process, gateway.port));
  }
  if (is_remote()) return InvalidArgument("give --server, or --address ", process, "=HOST:PORT");
  ASSIGN_OR_RETURN(const RunningStack stack, local_stack().Running());
  if (!stack.pids.contains(std::string(process)))
    return absl::UnavailableError(absl::StrCat("the stack was started without ", process));
  return Loopback(PortOf(process, stack.port));
}

absl::StatusOr<client::Client> Context::Connect(std::string_view process) const {
  ASSIGN_OR_RETURN(const std::string address, AddressOf(process));
  std::string token(absl::NullSafeStringView(std::getenv("TUNDISH_TOKEN")));
  // The local stack's token never goes to another one.
  if (!token_file_.empty() || (token.empty() && !is_remote())) {
    ASSIGN_OR_RETURN(
        token, ReadTokenFile(token_file_.empty() ? local_stack().admin_token_file().string() : token_file_));
  }
  client::Security security = security_;
  security.token = Trimmed(token);
  return client::Client::Make(std::string(process), address, security);
}

absl::Status Context::Call(std::string_view process, const Message& request, Message& response) const {
  ASSIGN_OR_RETURN(const client::Client client, Connect(process));
  return client.Call(request, response);
}

absl::Status Context::Upload(std::string_view process, const Message& request, const std::string& file,
                             Message& response) const {
  ASSIGN_OR_RETURN(const client::Client client, Connect(process));
  ASSIGN_OR_RETURN(const Table table, file.empty() ? Table() : ReadFile(file));
  return client.Upload(request, table, response);
}

std::vector<std::string_view> Context::Started(std::span<const std::string_view> processes) const {
  std::vector<std::string_view> started;
  std::ranges::copy_if(processes, std::back_inserter(started),
                       [&](std::string_view process) { return AddressOf(process).ok(); });
  // Calling one then says why there is none.
  return started.empty() ? std::vector{processes[0]} : started;
}

absl::StatusOr<int> Context::LatestRevision(const std::string& graph) const {
  const absl::StatusOr<client::Client> client = Connect("graph");
  if (!client.ok()) return 0;
  graph::v1::GetGraphRequest request;
  request.set_graph(graph);
  graph::v1::GetGraphResponse response;
  const absl::Status status =
      client->Call(request, response, {.timeout = absl::Seconds(30), .retry_for = {}});
  if (absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status)) return 0;
  RETURN_IF_ERROR(status);
  return response.graph().revision();
}

absl::StatusOr<Table> Context::ReadFile(const std::string& path) const {
  return table_readers::ReadTableFile(path, read_options_);
}

absl::StatusOr<std::string> Context::ReadText(const std::string& path) const {
  return table_readers::ReadTextFile(path, read_options_);
}

Format Context::format(Format fallback) const {
  if (format_.empty()) return fallback;
  return format_ == "csv" ? Format::kCsv : format_ == "json" ? Format::kJson : Format::kTable;
}

absl::Status Context::Print(const Table& table, Format format) const {
  return Write(format == Format::kCsv    ? ToCsv(table)
               : format == Format::kJson ? ToJson(table)
                                         : ToAlignedText(table));
}

absl::Status Context::Print(const Sheet& sheet, const Message* message, std::string_view text) const {
  if (format() == Format::kTable && !text.empty()) return Write(text);
  if (format() == Format::kJson && message != nullptr) {
    ASSIGN_OR_RETURN(const std::string json, ToJson(*message));
    return Write(json);
  }
  ASSIGN_OR_RETURN(const Table table, sheet.ToTable());
  return Print(table, format());
}

}  // namespace tundish::cli
