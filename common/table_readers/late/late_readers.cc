// The functions of read_table.h, each of which passes its call on to the module.
#include <dlfcn.h>

#include "common/base/status.h"
#include "common/table_readers/late/module.h"

namespace tundish::table_readers {
namespace {

// Arrow's symbols are found sooner if its own libraries are searched first. ASan must come before them.
#ifdef __SANITIZE_ADDRESS__
constexpr int kBinding = RTLD_LAZY;
#else
constexpr int kBinding = RTLD_LAZY | RTLD_DEEPBIND;
#endif

absl::StatusOr<const Module*> Loaded() {
  void* const library = dlopen(TUNDISH_READERS, kBinding);
  if (library == nullptr) return FailedPrecondition("this installation is incomplete: ", dlerror());
  return static_cast<const Module*>(dlsym(library, "tundish_readers"));
}

}  // namespace

absl::StatusOr<Table> ReadTable(std::string_view name, std::string_view bytes, const ReadOptions& options) {
  ASSIGN_OR_RETURN(const Module* const readers, Loaded());
  return readers->read_table(name, bytes, options);
}

absl::StatusOr<Table> ReadTableFile(const std::filesystem::path& path, const ReadOptions& options) {
  ASSIGN_OR_RETURN(const Module* const readers, Loaded());
  return readers->read_table_file(path, options);
}

absl::StatusOr<std::string> ReadTextFile(const std::filesystem::path& path, const ReadOptions& options) {
  ASSIGN_OR_RETURN(const Module* const readers, Loaded());
  return readers->read_text_file(path, options);
}

}  // namespace tundish::table_readers
