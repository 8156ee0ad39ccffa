# Programs that scripts/benchmark builds and runs. They are not tests, and not part of `all`.
add_executable(benchmark_match EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/match.c)
target_include_directories(benchmark_match PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(benchmark_match PRIVATE sim_input_file proto_classad ${CMAKE_DL_LIBS})

add_executable(benchmark_measure EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/measure.c)
target_link_libraries(benchmark_measure PRIVATE m)

add_custom_target(benchmarks)
add_dependencies(benchmarks flocksim benchmark_match benchmark_measure)
