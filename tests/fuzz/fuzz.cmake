# Each fuzz_NAME.c is a libFuzzer program under FLOCKSIM_FUZZ. Other builds only compile them, which
# keeps them in step with the code and puts them in compile_commands.json.
set(fuzz_folder ${CMAKE_CURRENT_LIST_DIR})
set(fuzz_work_folder ${PROJECT_BINARY_DIR}/fuzz)

add_library(fuzzing OBJECT ${fuzz_folder}/harness.c ${fuzz_folder}/confinement.c)
target_include_directories(fuzzing PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(fuzzing PRIVATE FUZZ_WORK_FOLDER="${fuzz_work_folder}")
target_link_libraries(fuzzing PUBLIC proto_base)
foreach(call fopen open opendir scandir stat access glob)
    target_link_options(fuzzing INTERFACE LINKER:--wrap=${call})
endforeach()

# fuzz_target(NAME LIBRARY...)
function(fuzz_target name)
    set(source ${fuzz_folder}/fuzz_${name}.c)
    if(FLOCKSIM_FUZZ)
        add_executable(fuzz_${name} ${source})
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer,address,undefined)
        file(COPY ${fuzz_folder}/files DESTINATION ${fuzz_work_folder}/fuzz_${name})
    else()
        add_library(fuzz_${name} OBJECT ${source})
    endif()
    target_link_libraries(fuzz_${name} PRIVATE fuzzing ${ARGN})
endfunction()

fuzz_target(expression proto_classad)
fuzz_target(config sim_check)
fuzz_target(submit sim_check)
fuzz_target(scenario sim_check)
fuzz_target(lesson sim_lesson)
fuzz_target(dump sim_input_import)
fuzz_target(shell proto_base)
if(FLOCKSIM_FUZZ) # Their libraries would bring in the whole emulator.
    target_sources(fuzz_shell PRIVATE ${PROJECT_SOURCE_DIR}/sim/shell/line.c
                                      ${PROJECT_SOURCE_DIR}/sim/cli/tool_flags.c)
endif()
