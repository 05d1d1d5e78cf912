#include "tests/support/command_test.h"
