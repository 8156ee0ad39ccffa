# Builds every FOLDER/*.yaml into TARGET, as the TABLE that HEADER declares, in order of file name.
# A number in front, as in 01-matching.yaml, only sets that order and is no part of the name.
function(flocksim_ship target folder table header)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.yaml)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    list(TRANSFORM files REPLACE "^.*/(.*)\\.yaml$" "\\1" OUTPUT_VARIABLE stems)
    list(SORT stems)
    set(rows "")
    foreach(stem ${stems})
        string(REGEX REPLACE "^[0-9]+-" "" name ${stem})
        # Numbers, since a C compiler need not accept a string of more than 4095 characters.
        file(READ ${folder}/${stem}.yaml bytes HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
        string(APPEND rows "    {\"${name}\", (const char *)(const unsigned char[]){${bytes}0}},\n")
    endforeach()
    string(TOLOWER ${table}.c source)
    file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${source} CONTENT "#include \"${header}\"

const struct shipped_scenario ${table}[] = {
${rows}    {0},
};
")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${source})
endfunction()

flocksim_ship(sim_input_scenario ${PROJECT_SOURCE_DIR}/scenarios SHIPPED_SCENARIOS
              sim/input/scenario/shipped.h)
