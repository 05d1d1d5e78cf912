find_package(indicators CONFIG REQUIRED)

# Commands are not worth optimising further. Below -O1, the linker would give the libraries this code's slow copies of templates.
tundish_precompiled_header(cli_pch pch.h DEPS base_pch cli11 OPTIONS -O1)
add_subdirectory(demo)
add_subdirectory(knowledge)
add_subdirectory(operations)
add_subdirectory(units)
tundish_program(tundish
  SOURCES cause_commands.cc context.cc dataset_commands.cc file_rows.cc
          diagnosis_answer_commands.cc diagnosis_output.cc diagnosis_train_commands.cc
          failure_commands.cc vibration_commands.cc
          graph_read_commands.cc graph_write_commands.cc job_commands.cc
          link_commands.cc local_stack.cc main.cc model_commands.cc output.cc stack_commands.cc supervisor.cc
          property_answer_commands.cc property_train_commands.cc token_commands.cc
          route_answer_commands.cc route_card.cc route_train_commands.cc rule_commands.cc
  DEPS demo_commands knowledge_commands operation_commands unit_commands
       client late_readers tokens indicators::indicators absl::log_initialize absl::log_globals
  PCH cli_pch)
add_dependencies(tundish tundish_readers)
target_compile_definitions(tundish PRIVATE TUNDISH_VERSION="${PROJECT_VERSION}")
