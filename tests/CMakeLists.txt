pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

flocksim_library(support USES proto_base PkgConfig::cmocka PkgConfig::jansson)
target_compile_definitions(tests_support PUBLIC FLOCKSIM_PROGRAM="$<TARGET_FILE:flocksim>"
                                                FLOCKSIM_SOURCE="${PROJECT_SOURCE_DIR}")

# Each test_*.c is one cmocka program, named after its path: sim/cli/test_run.c is sim_cli_test_run.
get_target_property(product_libraries flocksim LINK_LIBRARIES)
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source ${test_sources})
    string(REGEX REPLACE "\\.c$" "" name ${source})
    string(REPLACE "/" "_" name ${name})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE tests_support ${product_libraries})
    add_dependencies(${name} flocksim)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT FLOCKSIM_PROGRESS=off)
endforeach()

include(fuzz/fuzz.cmake)
include(benchmarks/benchmarks.cmake)
