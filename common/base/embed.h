#pragma once

#include <string_view>

// Puts a file's bytes in the program. Use it at file scope, and name the file in the source's OBJECT_DEPENDS.
#define EMBED(name, file)                                                                           \
  asm(".pushsection .rodata\n" #name "_begin:\n.incbin \"" file "\"\n" #name "_end:\n.popsection"); \
  extern "C" const char name##_begin[], name##_end[]

#define EMBEDDED(name) std::string_view(name##_begin, name##_end)
