#include "sim/fix/spread.h"

#include <math.h>

double figure_at(json_t *figures, const char *const *keys)
{
    for (; *keys; keys++) {
        figures = json_is_array(figures) ? json_array_get(figures, strtoul(*keys, NULL, 10))
                                         : json_object_get(figures, *keys);
    }
    return json_number_value(figures);
}

/* The three trees of a spread at one place. */
static void fold(struct spread at, json_t *figure)
{
    const char *key = NULL;
    json_t *mean = NULL;
    size_t index = 0;
    json_object_foreach (at.mean, key, mean) {
        fold((struct spread){at.count, mean, json_object_get(at.least, key),
                             json_object_get(at.most, key)},
             json_object_get(figure, key));
    }
    json_array_foreach (at.mean, index, mean) {
        fold((struct spread){at.count, mean, json_array_get(at.least, index),
                             json_array_get(at.most, index)},
             json_array_get(figure, index));
    }
    if (json_is_real(at.mean)) {
        double number = json_number_value(figure);
        double so_far = json_real_value(at.mean);
        json_real_set(at.mean, so_far + (number - so_far) / (double)at.count);
        json_real_set(at.least, fmin(number, json_real_value(at.least)));
        json_real_set(at.most, fmax(number, json_real_value(at.most)));
    }
}

void spread_add(struct spread *spread, json_t *figures)
{
    if (spread->count++) {
        fold(*spread, figures);
    } else {
        *spread = (struct spread){1, json_deep_copy(figures), json_deep_copy(figures),
                                  json_deep_copy(figures)};
    }
}

void spread_free(struct spread *spread)
{
    json_decref(spread->mean);
    json_decref(spread->least);
    json_decref(spread->most);
    *spread = (struct spread){0};
}

static json_t *figures_json(json_t *figures)
{
    if (json_is_real(figures)) {
        double number = round(json_real_value(figures) * 1e6) / 1e6;
        return number == floor(number) && number < 1e15 ? json_integer((json_int_t)number)
                                                        : json_real(number);
    }
    json_t *copy = json_is_array(figures) ? json_array() : json_object();
    const char *key = NULL;
    json_t *member = NULL;
    size_t index = 0;
    json_object_foreach (figures, key, member) {
        json_object_set_new(copy, key, figures_json(member));
    }
    json_array_foreach (figures, index, member) {
        json_array_append_new(copy, figures_json(member));
    }
    return copy;
}

json_t *spread_json(const struct spread *spread)
{
    json_t *document = figures_json(spread->mean);
    json_object_set_new(document, "least", figures_json(spread->least));
    json_object_set_new(document, "most", figures_json(spread->most));
    return document;
}
