flocksim_library(knob USES proto_classad)
flocksim_library(node USES nodes_knob)
