#include "services/gateway/embedded.h"

#include "common/base/embed.h"

EMBED(tundish_html, TUNDISH_CONSOLE_DIR "/index.html");
EMBED(tundish_script, TUNDISH_CONSOLE_DIR "/console.js");
EMBED(tundish_styles, TUNDISH_CONSOLE_DIR "/console.css");
EMBED(tundish_icon, TUNDISH_CONSOLE_DIR "/icon.svg");
EMBED(tundish_descriptors, TUNDISH_DESCRIPTOR_SET);

namespace tundish::gateway {

std::vector<ConsoleFile> ConsoleFiles() {
  return {{"/", "text/html; charset=utf-8", EMBEDDED(tundish_html)},
          {"/console.js", "text/javascript; charset=utf-8", EMBEDDED(tundish_script)},
          {"/console.css", "text/css; charset=utf-8", EMBEDDED(tundish_styles)},
          {"/icon.svg", "image/svg+xml", EMBEDDED(tundish_icon)}};
}

std::string_view DescriptorSetBytes() { return EMBEDDED(tundish_descriptors); }

}  // namespace tundish::gateway
