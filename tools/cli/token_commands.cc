#include "common/base/enum_words.h"
#include "common/server/tokens.h"
#include "tools/cli/commands.h"

namespace tundish::cli {
namespace {

struct Token {
  std::string file;
  std::string name;
  std::string role = "reader";
  int days = 0;
  std::string pool;
};

absl::StatusOr<std::filesystem::path> FileOf(const Context& context, const Token& token) {
  if (!token.file.empty()) return token.file;
  if (context.is_remote())
    return InvalidArgument("tokens are kept where the services run; name their file there with --file");
  return context.local_stack().tokens_file();
}

absl::Status RunAdd(Context& context, Token& token) {
  ASSIGN_OR_RETURN(const auto file, FileOf(context, token));
  server::Grant grant{.name = token.name, .pool = token.pool};
  ASSIGN_OR_RETURN(grant.role, ParseEnumWord<common::v1::Role>("role", token.role));
  if (token.days > 0) grant.expiry = absl::Now() + absl::Hours(24) * token.days;
  if (token.file.empty()) RETURN_IF_ERROR(context.local_stack().Prepare());
  ASSIGN_OR_RETURN(const std::string secret, server::AddToken(file, grant));
  Sheet sheet({"name", "role", "token"});
  sheet.Add({grant.name, EnumWord(grant.role), secret});
  return context.Print(sheet, nullptr, secret + "\n");
}

absl::Status RunList(Context& context, Token& token) {
  ASSIGN_OR_RETURN(const auto file, FileOf(context, token));
  ASSIGN_OR_RETURN(const auto grants, server::ReadGrants(file));
  Sheet sheet({"name", "role", "pool", "expires"});
  for (const server::Grant& grant : grants) {
    sheet.Add({grant.name, EnumWord(grant.role), grant.pool,
               grant.expiry == absl::InfiniteFuture()
                   ? ""
                   : absl::FormatTime(absl::RFC3339_sec, grant.expiry, absl::UTCTimeZone())});
  }
  return context.Print(sheet);
}

absl::Status RunRevoke(Context& context, Token& token) {
  ASSIGN_OR_RETURN(const auto file, FileOf(context, token));
  RETURN_IF_ERROR(server::RevokeTokens(file, token.name));
  return RunList(context, token);
}

}  // namespace

void AddTokenCommands(CLI::App& app, Context& context) {
  CLI::App& tokens = Context::AddGroup(app, "tokens", "Give and take away access; services notice at once");
  const auto add = context.AddCommand(tokens, "add", "Make a token and print it, this once", RunAdd);
  const auto list = context.AddCommand(tokens, "list", "Show who has a token", RunList);
  const auto revoke = context.AddCommand(tokens, "revoke", "End all tokens of a name", RunRevoke);
  for (const auto& command : {add, revoke})
    command.app.add_option("NAME", command.values.name, "A person or a system")->required();
  for (const auto& command : {add, list, revoke})
    command.app.add_option("--file", command.values.file, "The file of token hashes [the local stack's]")
        ->envname("TUNDISH_TOKENS");
  add.app.add_option("--role", add.values.role, "reader, editor or admin")->capture_default_str();
  add.app
      .add_option("--pool", add.values.pool, "In a rule miner's --file: the only pool that it may use [any]")
      ->needs("--file");
  add.app.add_option("--days", add.values.days, "Days until it expires [never]")->check(CLI::Range(1, 36500));
}

}  // namespace tundish::cli
