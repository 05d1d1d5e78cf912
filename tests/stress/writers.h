// The kinds of write that a crash may cut off. Each write has a number, and leaves things that carry it.
#pragma once

#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "common/client/client.h"

namespace tundish::test {

struct Write {
  std::shared_ptr<const google::protobuf::Message> request;
  Table table;
  // How many things it leaves.
  int size = 1;
};

// For one thread at a time. Its own calls must succeed, so they wait for a service that is down.
class Writer {
 public:
  Writer(std::string name, std::string_view process, double share_of_rounds, int most_in_a_round)
      : name(std::move(name)),
        process(process),
        share_of_rounds(share_of_rounds),
        most_in_a_round(most_in_a_round) {}
  virtual ~Writer() = default;

  virtual void Prepare(const client::Client&) {}
  // Numbers count up from 0.
  virtual Write Make(const client::Client& client, int number, std::mt19937& random) = 0;
  // How many things of each number the service has, once its jobs have ended.
  virtual std::map<int, int> Stored(const client::Client& client) = 0;

  const std::string name;
  const std::string_view process;
  const double share_of_rounds;
  const int most_in_a_round;
};

std::vector<std::unique_ptr<Writer>> AllWriters();

// Waits until the service has no job left to do, and returns how many were started more than once.
int AwaitJobs(const client::Client& client);

// The request ids in its audit trail.
std::vector<std::string> AuditedIds(const client::Client& client);

}  // namespace tundish::test
