#include "sim/input/config/template.h"

const struct template_text policy_templates[] = {{0}};
