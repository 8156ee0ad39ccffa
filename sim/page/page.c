#include "sim/page/parts.h"

/* The bundled web/ folder, before and after the place of the data (see bundle.cmake). */
extern const unsigned char PAGE_HEAD[];
extern const unsigned char PAGE_TAIL[];

/* The page stays under 10 MB. The rest is for its script and for the sentences on what was left
 * out. */
static const struct allowance WHOLE_PAGE = {
    .bytes = 9500000, .runs = 40000, .messages = 40000, .changes = 10000};

static bool write_page(const struct page_run *runs, size_t count, const char *figures, FILE *stream,
                       struct error *error)
{
    struct allowance each = {WHOLE_PAGE.bytes / count, WHOLE_PAGE.runs / count,
                             WHOLE_PAGE.messages / count, WHOLE_PAGE.changes / count};
    json_t *sides = json_array();
    json_t *report =
        json_pack("{so so}", "figures", figures ? json_text(figures) : json_null(), "sides", sides);
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        json_t *side = sketch_run(runs[i], each, error);
        done = side && json_array_append_new(sides, side) == 0;
    }
    if (done) {
        char *text = embedded_text(report);
        fprintf(stream, "%s%s%s", (const char *)PAGE_HEAD, text, (const char *)PAGE_TAIL);
        free(text);
    }
    json_decref(report);
    return done;
}

bool page_write_run(const struct scenario *scenario, const struct scenario_overrides *overrides,
                    FILE *stream, struct error *error)
{
    return write_page(&(struct page_run){scenario, overrides}, 1, NULL, stream, error);
}

bool page_write_comparison(struct page_run before, struct page_run after, const char *figures,
                           FILE *stream, struct error *error)
{
    return write_page((struct page_run[]){before, after}, 2, figures, stream, error);
}
