find_package(OpenSSL REQUIRED)
find_program(NPM npm REQUIRED)

set(console ${CMAKE_CURRENT_SOURCE_DIR}/console)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/console)
set(bundle_files ${bundle}/index.html ${bundle}/console.js ${bundle}/console.css ${bundle}/icon.svg)

# A new or deleted file changes its folder. CONFIGURE_DEPENDS would leave Ninja work to do on every run.
file(GLOB_RECURSE console_sources ${console}/src/* ${console}/public/*)
list(TRANSFORM console_sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE console_folders)
list(REMOVE_DUPLICATES console_folders)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${console_folders})

add_custom_command(
  OUTPUT ${console}/node_modules/.package-lock.json
  COMMAND ${NPM} ci --loglevel=error
  WORKING_DIRECTORY ${console}
  DEPENDS ${console}/package-lock.json
  COMMENT "Installing the console's packages")
add_custom_command(
  OUTPUT ${bundle_files}
  COMMAND ${NPM} run --silent build -- --outDir ${bundle}
  WORKING_DIRECTORY ${console}
  DEPENDS ${console}/node_modules/.package-lock.json ${console}/index.html ${console}/vite.config.ts
          ${console_sources} ${TUNDISH_DESCRIPTOR_SET} descriptor_set
  COMMENT "Building the console")
add_custom_target(console DEPENDS ${bundle_files})

tundish_library(gateway_files SOURCES embedded.cc)
add_dependencies(gateway_files console)
target_compile_definitions(gateway_files PRIVATE TUNDISH_CONSOLE_DIR="${bundle}"
                                                 TUNDISH_DESCRIPTOR_SET="${TUNDISH_DESCRIPTOR_SET}")
set_source_files_properties(embedded.cc PROPERTIES OBJECT_DEPENDS "${bundle_files};${TUNDISH_DESCRIPTOR_SET}")

# Whatever links it also links table_readers or late_readers.
tundish_library(gateway
  SOURCES forwarder.cc gateway.cc host_check.cc http.cc http_server.cc json.cc openapi.cc preview.cc protocol.cc
          transcoder.cc
  DEPS base client server table
  PRIVATE_DEPS gateway_files nlohmann_json::nlohmann_json OpenSSL::SSL utf8_range::utf8_validity)
target_compile_definitions(gateway PRIVATE TUNDISH_VERSION="${PROJECT_VERSION}")

tundish_program(tundish-gateway SOURCES main.cc DEPS gateway late_readers)
add_dependencies(tundish-gateway tundish_readers)
