flocksim_library(knob USES proto_classad)
flocksim_library(node USES nodes_knob proto_wire)

# A daemon sees what all daemons share, and never another daemon.
foreach(daemon master collector negotiator had replication schedd startd defrag rooster)
    flocksim_library(${daemon} USES nodes_node)
    list(APPEND daemons nodes_${daemon})
endforeach()
flocksim_library(roster USES nodes_node)
target_link_libraries(nodes_roster PRIVATE ${daemons})
