// Precompiled for the command line's sources.
#pragma once

#include <CLI/CLI.hpp>

#include "common/base/pch.h"
