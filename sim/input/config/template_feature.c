#include "sim/input/config/template.h"

const struct template_text feature_templates[] = {{0}};
