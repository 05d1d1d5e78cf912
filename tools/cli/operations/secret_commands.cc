// cert and secrets.
#include "common/base/crypto.h"
#include "common/base/files.h"
#include "common/base/services.h"
#include "common/base/text.h"
#include "common/server/tokens.h"
#include "tools/cli/operations/certificates.h"
#include "tools/cli/operations/commands.h"

namespace tundish::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string name;
  std::string folder = ".";
  std::vector<std::string> hosts;
  int days = 825;
};

absl::Status RunCert(Context& context, Arguments& given) {
  RETURN_IF_ERROR(CheckIdentifier("certificate", given.name));
  if (given.name == "ca") return InvalidArgument("\"ca\" is the authority's name; choose another");
  const fs::path folder = given.folder;
  RETURN_IF_ERROR(MakeCertificate(folder, folder / given.name,
                                  given.hosts.empty() ? std::vector{given.name} : given.hosts, given.days));
  Sheet sheet({"certificate", "key", "authority"});
  sheet.Add({(folder / (given.name + ".pem")).native(), (folder / (given.name + ".key")).native(),
             (folder / "ca.pem").native()});
  return context.Print(sheet);
}

// Each folder goes to the containers that need it, and to no others.
absl::Status RunSecrets(Context& context, Arguments& given) {
  const fs::path all = given.folder, admin = all / "admin", services = all / "services",
                 miner = all / "miner";
  for (const char* part : {"admin", "public", "services", "miner", "grafana", "postgres"})
    RETURN_IF_ERROR(MakePrivateFolder(all / part));
  for (const auto& [hashes, file, name, role] :
       {std::tuple(services / "tokens", admin / "admin.token", "admin", common::v1::ROLE_ADMIN),
        std::tuple(services / "tokens", services / "services.token", "services", common::v1::ROLE_READER),
        std::tuple(miner / "tokens", services / "evaluator.token", "evaluator", common::v1::ROLE_EDITOR)})
    RETURN_IF_ERROR(server::EnsureToken(hashes, file, {.name = name, .role = role}));
  for (const char* owner : {"grafana", "postgres"}) {
    if (!fs::exists(all / owner / "password"))
      RETURN_IF_ERROR(WritePrivateFile(all / owner / "password", RandomHex(24)));
  }
  ASSIGN_OR_RETURN(const std::string password, ReadFile(all / "postgres" / "password"));
  for (const fs::path& folder : {services, miner})
    RETURN_IF_ERROR(
        WritePrivateFile(folder / "pgpass", absl::StrCat("postgres:*:*:tundish:", password, "\n")));

  for (const fs::path& folder : {services, miner}) {
    std::vector<std::string> hosts = {"localhost", "127.0.0.1"};
    std::ranges::copy_if(given.hosts, std::back_inserter(hosts),
                         [](const std::string& host) { return !host.empty(); });
    for (const std::string_view process : kProcesses) {
      if ((process == "rule_miner") == (folder == miner))
        hosts.insert(hosts.end(), {Dashed(process), "tundish-" + Dashed(process)});
    }
    RETURN_IF_ERROR(MakeCertificate(admin, folder / "tls", hosts, given.days));
  }
  ASSIGN_OR_RETURN(const std::string authority, ReadFile(admin / "ca.pem"));
  RETURN_IF_ERROR(WritePrivateFile(all / "public" / "ca.pem", authority));
  Sheet sheet({"secrets"});
  sheet.Add({given.folder});
  return context.Print(sheet, nullptr, absl::StrCat("The secrets are in ", Printable(given.folder), ".\n"));
}

}  // namespace

void AddSecretCommands(CLI::App& app, Context& context) {
  const auto cert =
      context.AddCommand(app, "cert", "Make a TLS certificate, and the first time its authority", RunCert);
  cert.app.add_option("NAME", cert.values.name, "Of its files, NAME.pem and NAME.key")->required();
  cert.app.add_option("--folder", cert.values.folder, "Where they and the authority are")
      ->capture_default_str();
  const auto secrets = context.AddCommand(
      app, "secrets", "Make the tokens and passwords that containers lack, and renew their certificates",
      RunSecrets);
  secrets.app.add_option("FOLDER", secrets.values.folder, "Gets a folder for each kind of container")
      ->required();
  for (const auto& command : {cert, secrets}) {
    AddRepeatable(command.app, "--host", command.values.hosts, "A host name or an address that callers use")
        ->delimiter(',')
        ->envname("TUNDISH_HOSTS");
    command.app.add_option("--days", command.values.days, "Days until it expires")
        ->capture_default_str()
        ->check(CLI::Range(1, 3650));
  }
}

}  // namespace tundish::cli
