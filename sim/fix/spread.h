/* Reading figures, and gathering them over seeds. */
#pragma once

#include "sim/report/json.h"

/* The member that the keys lead to: FIGURE(figures, "owner", "ana", "starts"). A list takes its
 * index as digits. The number is 0 if there is no such member. */
#define FIGURE(figures, ...) figure_at(figures, (const char *const[]){__VA_ARGS__, NULL})
double figure_at(json_t *figures, const char *const *keys);

/* Trees of the same shape, over several seeds. */
struct spread {
    size_t count;
    json_t *mean;
    json_t *least;
    json_t *most;
};

/* A spread starts zeroed. */
void spread_add(struct spread *spread, json_t *figures);
/* The means, with the trees `least` and `most` among them. */
json_t *spread_json(const struct spread *spread);
void spread_free(struct spread *spread);
