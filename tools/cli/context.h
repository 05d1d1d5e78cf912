// What every command has: the stack that it talks to, file options and the output format.
#pragma once

#include <absl/status/statusor.h>

#include <CLI/CLI.hpp>
#include <functional>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/client/client.h"
#include "common/table_readers/read_table.h"
#include "tools/cli/local_stack.h"
#include "tools/cli/output.h"

namespace tundish::cli {

enum class Format { kTable, kCsv, kJson };

class Context {
 public:
  using Message = google::protobuf::Message;

  // Adds the flags that all commands share.
  explicit Context(CLI::App& app);

  // Adds a command, which runs once all flags are parsed. Its options fill the returned values.
  template <typename Values>
  struct Command {
    CLI::App& app;
    Values& values;
  };
  template <typename Values>
  Command<Values> AddCommand(CLI::App& parent, const std::string& name, const std::string& description,
                             absl::Status (*run)(Context&, Values&)) {
    const auto values = std::make_shared<Values>();
    return {AddRunner(parent, name, description, [this, values, run] { return run(*this, *values); }),
            *values};
  }
  // A command that only has subcommands.
  static CLI::App& AddGroup(CLI::App& parent, const std::string& name, const std::string& description);
  // Adds --encoding, which ReadText follows.
  void AddEncodingFlag(CLI::App& command);
  // Adds that, --delimiter and --sheet, which ReadFile follows.
  void AddFileFlags(CLI::App& command);

  absl::Status RunChosenCommand() const { return chosen_(); }

  LocalStack local_stack() const { return LocalStack(data_); }
  bool is_remote() const { return !server_.empty() || !addresses_.empty(); }
  absl::StatusOr<std::string> AddressOf(std::string_view process) const;
  absl::StatusOr<client::Client> Connect(std::string_view process) const;

  absl::Status Call(std::string_view process, const Message& request, Message& response) const;

  // Sends the file's table with the request, or no table if `file` is empty.
  absl::Status Upload(std::string_view process, const Message& request, const std::string& file,
                      Message& response) const;
  // Those of `processes` that the stack has.
  std::vector<std::string_view> Started(std::span<const std::string_view> processes) const;

  // Joins the pages of a list in `response`.
  template <typename Request, typename Response>
  absl::Status CallAllPages(std::string_view process, Request request, Response& response) const {
    ASSIGN_OR_RETURN(const client::Client client, Connect(process));
    request.set_page_size(1000);
    do {
      Response page;
      RETURN_IF_ERROR(client.Call(request, page));
      request.set_page_token(page.next_page_token());
      response.MergeFrom(page);
    } while (!request.page_token().empty());
    response.clear_next_page_token();
    return absl::OkStatus();
  }

  // For min_revision, so that users see their own writes: 0 if `graph` is down.
  absl::StatusOr<int> LatestRevision(const std::string& graph) const;

  absl::StatusOr<Table> ReadFile(const std::string& path) const;
  absl::StatusOr<std::string> ReadText(const std::string& path) const;

  Format format(Format fallback = Format::kTable) const;
  // JSON is `message`, if there is one, and CSV is `sheet`. The table format is `text`, if there is any;
  // whoever makes it passes users' names through Printable.
  absl::Status Print(const Sheet& sheet, const Message* message = nullptr, std::string_view text = "") const;
  absl::Status Print(const Table& table, Format format) const;

 private:
  CLI::App& AddRunner(CLI::App& parent, const std::string& name, const std::string& description,
                      std::function<absl::Status()> run);

  std::string data_;
  std::string server_;
  std::vector<std::string> addresses_;
  std::string token_file_;
  client::Security security_;
  std::string format_;
  table_readers::ReadOptions read_options_;
  std::function<absl::Status()> chosen_;
};

// Binds a flag or an argument to a number field of a request.
template <typename Request, typename Number>
CLI::Option* AddNumber(CLI::App& app, const std::string& name, Request& request, void (Request::*set)(Number),
                       const std::string& description) {
  return app.add_option_function<Number>(
      name, [&request, set](Number value) { (request.*set)(value); }, description);
}

template <typename Request>
void AddGraphArgument(CLI::App& app, Request& request) {
  app.add_option("GRAPH", *request.mutable_graph(), "The graph's name")->required();
}

template <typename Request>
void AddModelArgument(CLI::App& app, Request& request) {
  app.add_option("MODEL", *request.mutable_model(), "The model's name")->required();
}

// The two sides of the = at `equals` in a flag's value.
absl::StatusOr<std::pair<std::string, std::string>> SplitAssignment(std::string_view flag,
                                                                    std::string_view text, size_t equals);

// A command fails only if no row has an answer; otherwise this tells how many lack one.
absl::Status RowsFailed(int failed, int rows);

// A flag with one value that may be given several times.
CLI::Option* AddRepeatable(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                           const std::string& description);

}  // namespace tundish::cli
