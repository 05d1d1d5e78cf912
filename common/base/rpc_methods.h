// Every RPC has a request type of its own (buf lint sees to that), so a request names its method.
#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <string>

#include "tundish/common/v1/access.pb.h"

namespace tundish {

// Aborts if `request` is not the request of a method in its file, which is a programming error.
const google::protobuf::MethodDescriptor& MethodTaking(const google::protobuf::Descriptor& request);

// "/tundish.graph.v1.GraphService/GetGraph"
std::string MethodPath(const google::protobuf::MethodDescriptor& method);

// A method that names no role needs the highest.
common::v1::Role RoleFor(const google::protobuf::MethodDescriptor& method);

// An empty message of a compiled-in type.
const google::protobuf::Message& Prototype(const google::protobuf::Descriptor& type);

// The message's request_id, or "" if it has no such field.
std::string RequestIdOf(const google::protobuf::Message& request);

}  // namespace tundish
