# Builds the files that fit PATTERN into TARGET, as the TABLE that HEADER declares, by file name.
# A number in front, as in 01-matching.yaml, only sets that order and is no part of the name.
function(flocksim_ship target pattern table header)
    file(GLOB files CONFIGURE_DEPENDS ${pattern})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    # Without the dot, a name sorts before those that it is the start of.
    list(TRANSFORM files REPLACE "\\.([a-z]+)$" "!\\1")
    list(SORT files)
    list(TRANSFORM files REPLACE "!([a-z]+)$" ".\\1")
    set(rows "")
    foreach(file ${files})
        get_filename_component(name ${file} NAME_WLE)
        string(REGEX REPLACE "^[0-9]+-" "" name ${name})
        # Numbers, since a C compiler need not accept a string of more than 4095 characters.
        file(READ ${file} bytes HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
        string(APPEND rows "    {\"${name}\", (const char *)(const unsigned char[]){${bytes}0}},\n")
    endforeach()
    string(TOLOWER ${table}.c source)
    file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${source} CONTENT "#include \"${header}\"

const struct shipped_scenario ${table}[] = {
${rows}    {0},
};
")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${source})
endfunction()

flocksim_ship(sim_input_scenario ${PROJECT_SOURCE_DIR}/scenarios/*.yaml SHIPPED_SCENARIOS
              sim/input/scenario/shipped.h)
