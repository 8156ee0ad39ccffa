flocksim_library(base USES m)
flocksim_library(classad USES proto_base PkgConfig::pcre2)
