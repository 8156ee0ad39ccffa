# Builds every scenarios/*.yaml into the program, as the table that shipped.h declares.
function(flocksim_ship_scenarios target folder)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.yaml)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    list(TRANSFORM files REPLACE "^.*/(.*)\\.yaml$" "\\1" OUTPUT_VARIABLE names)
    list(SORT names)
    set(rows "")
    foreach(name ${names})
        # Numbers, since a C compiler need not accept a string of more than 4095 characters.
        file(READ ${folder}/${name}.yaml bytes HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
        string(APPEND rows "    {\"${name}\", (const char *)(const unsigned char[]){${bytes}0}},\n")
    endforeach()
    set(table ${CMAKE_CURRENT_BINARY_DIR}/shipped_table.c)
    file(GENERATE OUTPUT ${table} CONTENT "#include \"sim/input/scenario/shipped.h\"

const struct shipped_scenario SHIPPED_SCENARIOS[] = {
${rows}    {0},
};
")
    target_sources(${target} PRIVATE ${table})
endfunction()

flocksim_ship_scenarios(sim_input_scenario ${PROJECT_SOURCE_DIR}/scenarios)
