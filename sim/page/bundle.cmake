# cmake -DOUTPUT=FILE.c -P bundle.cmake
#
# Joins web/ into one page, and writes it as the two arrays that page.c puts a run's data between.
# The modules become a single one, so their top-level names must differ, and only main.js may use
# another's as it loads.
cmake_minimum_required(VERSION 3.18)
set(web ${CMAKE_CURRENT_LIST_DIR}/web)

function(join_files result)
    set(joined "\n")
    foreach(path ${ARGN})
        file(READ ${path} content)
        string(APPEND joined "${content}\n")
    endforeach()
    set(${result} "${joined}" PARENT_SCOPE)
endfunction()

# A Content-Security-Policy names an inline element by its SHA-256 in base 64, which CMake lacks.
function(policy_hash result content)
    set(digits "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
    string(SHA256 hex "${content}")
    set(hash "")
    foreach(position RANGE 42)
        math(EXPR first "${position} / 2 * 3")
        string(SUBSTRING "${hex}00" ${first} 3 twelve_bits)
        math(EXPR value "(0x${twelve_bits} >> (6 - ${position} % 2 * 6)) & 63")
        string(SUBSTRING ${digits} ${value} 1 digit)
        string(APPEND hash ${digit})
    endforeach()
    set(${result} "sha256-${hash}=" PARENT_SCOPE)
endfunction()

# Numbers, since a C compiler need not accept a string of more than 4095 characters.
function(c_array result name content)
    string(HEX "${content}" bytes)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    set(${result} "const unsigned char ${name}[] = {${bytes}0};\n" PARENT_SCOPE)
endfunction()

file(GLOB styles ${web}/*.css)
join_files(STYLE ${styles})

file(GLOB modules ${web}/*.js)
list(REMOVE_ITEM modules ${web}/types.js ${web}/main.js)
join_files(SCRIPT ${modules} ${web}/main.js)
string(REGEX REPLACE "\nimport [^;]*;" "" SCRIPT "${SCRIPT}")
string(REPLACE "\nexport " "\n" SCRIPT "${SCRIPT}")

policy_hash(STYLE_HASH "${STYLE}")
policy_hash(SCRIPT_HASH "${SCRIPT}")
set(DATA "@DATA@")
file(READ ${web}/page.html page)
string(CONFIGURE "${page}" page @ONLY)

string(REGEX MATCH "^(.*)@DATA@(.*)$" whole "${page}")
set(tail "${CMAKE_MATCH_2}")
c_array(head PAGE_HEAD "${CMAKE_MATCH_1}")
c_array(tail PAGE_TAIL "${tail}")
file(WRITE ${OUTPUT} "${head}${tail}")
