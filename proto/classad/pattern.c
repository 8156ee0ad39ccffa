#include "proto/classad/pattern.h"

#include "proto/base/hash.h"
#include "proto/base/work_limit.h"

enum {
    MOST_CACHED_PATTERNS = 256,
    MOST_BACKTRACKS = WORK_LIMIT(1000 * 1000, 10 * 1000),
    MOST_HEAP_KIB = 32 * 1024,
    USABLE_GROUPS = 10 /* A replacement can name only \0 to \9. */
};

struct pattern {
    struct pattern_cache *cache;
    char *source;
    uint32_t options;
    pcre2_code *code; /* NULL if the source is malformed. */
    size_t size;      /* Of the code. */
    bool counts_steps;
    UT_hash_handle hh;
};

struct pattern_cache {
    struct evaluator *evaluator;
    struct pattern *patterns;
    pcre2_match_context *limits;
    pcre2_match_data *match;
    size_t last_position;
};

/* PCRE2's own limit starts afresh at each place in the subject, so it bounds no total. */
static int count_steps(pcre2_callout_block *progress, void *data)
{
    struct pattern_cache *cache = data;
    size_t position = progress->current_position;
    size_t scanned = position > cache->last_position ? position - cache->last_position : 0;
    cache->last_position = position;
    return evaluator_spend(cache->evaluator, 1 + scanned / 8) ? 0 : PCRE2_ERROR_CALLOUT;
}

static struct pattern_cache *create_cache(struct evaluator *evaluator)
{
    struct pattern_cache *cache = memory_allocate(1, sizeof *cache);
    cache->evaluator = evaluator;
    cache->limits = pcre2_match_context_create(NULL);
    cache->match = pcre2_match_data_create(USABLE_GROUPS, NULL);
    if (!cache->limits || !cache->match) {
        memory_exhausted();
    }

    pcre2_set_heap_limit(cache->limits, MOST_HEAP_KIB);
    pcre2_set_callout(cache->limits, count_steps, cache);
    return cache;
}

static void destroy_pattern(struct pattern *pattern)
{
    pcre2_code_free(pattern->code);
    free(pattern->source);
    free(pattern);
}

void pattern_cache_destroy(struct pattern_cache *cache)
{
    if (cache) {
        HASH_DESTROY(cache->patterns, destroy_pattern);
        pcre2_match_context_free(cache->limits);
        pcre2_match_data_free(cache->match);
        free(cache);
    }
}

static uint32_t read_options(const char *letters)
{
    return (strchr(letters, 'i') ? PCRE2_CASELESS : 0) |
           (strchr(letters, 'm') ? PCRE2_MULTILINE : 0) |
           (strchr(letters, 's') ? PCRE2_DOTALL : 0) | (strchr(letters, 'x') ? PCRE2_EXTENDED : 0);
}

static pcre2_code *compile_source(const char *source, uint32_t options)
{
    int code = 0;
    size_t offset = 0;
    return pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, options, &code, &offset, NULL);
}

static void compile(struct pattern *pattern, uint32_t options)
{
    pcre2_code_free(pattern->code);
    pattern->options = options;
    pattern->code = compile_source(pattern->source, options | PCRE2_AUTO_CALLOUT);
    pattern->counts_steps = pattern->code != NULL;
    if (!pattern->code) {
        /* A list of hundreds of hosts fits only without the calls that count steps. */
        pattern->code = compile_source(pattern->source, options);
    }
    if (pattern->code) {
        pcre2_pattern_info(pattern->code, PCRE2_INFO_SIZE, &pattern->size);
    }
}

struct pattern *pattern_compile(struct evaluator *evaluator, const char *source,
                                const char *options)
{
    size_t length = strlen(source);
    /* Paid whether or not it is cached, so that no result depends on earlier evaluations. */
    if (!evaluator_spend(evaluator, 100 + 4 * length)) {
        return NULL;
    }
    if (!evaluator->patterns) {
        evaluator->patterns = create_cache(evaluator);
    }
    struct pattern_cache *cache = evaluator->patterns;
    uint32_t wanted = read_options(options);
    struct pattern *pattern = NULL;
    HASH_FIND(hh, cache->patterns, source, length, pattern);
    if (!pattern) {
        if (HASH_COUNT(cache->patterns) == MOST_CACHED_PATTERNS) {
            HASH_DESTROY(cache->patterns, destroy_pattern);
        }
        pattern = memory_allocate(1, sizeof *pattern);
        *pattern = (struct pattern){cache, memory_copy_string(source), .options = ~wanted};
        HASH_ADD_KEYPTR(hh, cache->patterns, pattern->source, length, pattern);
    }
    if (pattern->options != wanted) {
        compile(pattern, wanted);
    }
    return pattern->code && evaluator_spend(evaluator, pattern->size / 4) ? pattern : NULL;
}

int pattern_search(struct pattern *pattern, const char *subject, size_t length, size_t start,
                   uint32_t match_options)
{
    struct pattern_cache *cache = pattern->cache;
    /* Without a count, assume a scan from each place, and share the limit among the places. */
    if (!evaluator_spend(cache->evaluator, 8 + (pattern->counts_steps ? 0 : length * length))) {
        return PCRE2_ERROR_CALLOUT;
    }
    pcre2_set_match_limit(cache->limits,
                          MOST_BACKTRACKS / (pattern->counts_steps ? 1 : 1 + length / 64));
    cache->last_position = start;
    int groups = pcre2_match(pattern->code, (PCRE2_SPTR)subject, length, start, match_options,
                             cache->match, cache->limits);
    if (groups == PCRE2_ERROR_MATCHLIMIT) {
        evaluator_spend(cache->evaluator, MOST_BACKTRACKS);
    }
    cache->evaluator->has_overrun |=
        groups == PCRE2_ERROR_MATCHLIMIT || groups == PCRE2_ERROR_HEAPLIMIT;
    return groups ? groups : USABLE_GROUPS;
}

const size_t *pattern_groups(const struct pattern *pattern)
{
    return pcre2_get_ovector_pointer(pattern->cache->match);
}
