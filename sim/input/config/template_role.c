#include "sim/input/config/template.h"

const struct template_text role_templates[] = {{0}};
const struct template_text security_templates[] = {{0}};
const struct template_text experimental_templates[] = {{0}};
const struct template_text upgrade_templates[] = {{0}};
