// list-graphs ADDRESS TOKEN, from outside the checkout.
#include <iostream>

#include "common/client/client.h"
#include "tundish/graph/v1/graph_service.pb.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const auto graph = tundish::client::Client::Make("graph", argv[1], {.token = argv[2]});
  tundish::graph::v1::ListGraphsResponse response;
  const absl::Status status =
      graph.ok() ? graph->Call(tundish::graph::v1::ListGraphsRequest(), response) : graph.status();
  for (const auto& one : response.graphs()) std::cout << one.name() << '\n';
  std::cerr << status.message();
  return status.ok() ? 0 : 1;
}
