find_package(CLI11 REQUIRED)

add_executable(tilesim
  command_line.cpp compare_command.cpp completion.cpp convert_commands.cpp heap.cpp
  info_command.cpp list_commands.cpp main.cpp run_command.cpp sweep_command.cpp verify_command.cpp)
target_link_libraries(tilesim PRIVATE
  CLI11::CLI11 tilesim_image tilesim_report tilesim_sweep tilesim_timing tilesim_verify)
add_dependencies(tilesim tilesim_frame_clock)
set_target_properties(tilesim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_custom_target(reference_docs
  COMMAND tilesim list settings > docs/settings.md
  COMMAND tilesim list statistics > docs/statistics.md
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
