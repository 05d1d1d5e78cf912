#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "common/store/transaction.h"

namespace tundish::store {

class Connection;

// One service's store. Safe to share between threads, and other processes may open the same store.
class Database {
 public:
  using Work = absl::FunctionRef<absl::Status(Transaction&)>;

  // `location` is a postgresql:// URL, where the service gets a schema, or a folder, where it gets an SQLite
  // file.
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::string& location,
                                                        const std::string& service);
  ~Database();

  // Runs `work` on one consistent view.
  absl::Status Read(Work work);

  // The same for work that returns a StatusOr.
  template <typename Function>
  auto ReadValue(Function work) {
    std::invoke_result_t<Function, Transaction&> value;
    const absl::Status status =
        Read([&](Transaction& transaction) { return (value = work(transaction)).status(); });
    if (!status.ok()) value = status;
    return value;
  }

  // Runs `work`, and commits durably if it succeeds. Writes run one at a time, so keep them short: see Batch.
  absl::Status Write(Work work);

  // Runs those of a module's scripts that this store has not had. Scripts are only ever appended to the list.
  // Fails if the store has had more, which means that a newer Tundish wrote it. A table may be WITHOUT ROWID.
  absl::Status Migrate(std::string_view module, absl::Span<const std::string_view> scripts);

 private:
  using Connector = std::function<absl::StatusOr<std::unique_ptr<Connection>>()>;
  explicit Database(Connector connect);

  absl::StatusOr<std::unique_ptr<Connection>> Begin(bool write);
  absl::Status Run(bool write, absl::FunctionRef<absl::Status(Connection&)> work);

  const Connector connect_;
  std::mutex write_mutex_;
  std::mutex idle_mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace tundish::store
