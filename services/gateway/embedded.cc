#include "services/gateway/embedded.h"

// The assembler copies a file in at once, where a compiler would parse it as a list of numbers.
#define EMBED(name, file)                                                                           \
  asm(".pushsection .rodata\n" #name "_begin:\n.incbin \"" file "\"\n" #name "_end:\n.popsection"); \
  extern "C" __attribute__((visibility("hidden"))) const char name##_begin[], name##_end[]

EMBED(tundish_html, TUNDISH_CONSOLE_DIR "/index.html");
EMBED(tundish_script, TUNDISH_CONSOLE_DIR "/console.js");
EMBED(tundish_styles, TUNDISH_CONSOLE_DIR "/console.css");
EMBED(tundish_icon, TUNDISH_CONSOLE_DIR "/icon.svg");
EMBED(tundish_descriptors, TUNDISH_DESCRIPTOR_SET);

namespace tundish::gateway {

std::vector<ConsoleFile> ConsoleFiles() {
  return {{"/", "text/html; charset=utf-8", {tundish_html_begin, tundish_html_end}},
          {"/console.js", "text/javascript; charset=utf-8", {tundish_script_begin, tundish_script_end}},
          {"/console.css", "text/css; charset=utf-8", {tundish_styles_begin, tundish_styles_end}},
          {"/icon.svg", "image/svg+xml", {tundish_icon_begin, tundish_icon_end}}};
}

std::string_view DescriptorSetBytes() { return {tundish_descriptors_begin, tundish_descriptors_end}; }

}  // namespace tundish::gateway
