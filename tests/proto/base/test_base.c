/* The promises of the base library that everything else leans on. */
#include "proto/base/arena.h"
#include "proto/base/error.h"
#include "proto/base/id_map.h"
#include "proto/base/name.h"
#include "proto/base/random.h"
#include "proto/base/spelling.h"
#include "proto/base/vtime.h"
#include "proto/base/word_list.h"
#include "tests/support/testing.h"

static void names_keep_their_spelling_and_share_a_key(void **state)
{
    (void)state;
    assert_ptr_equal(name_intern_bytes("Memory > 1", 6), NAME("Memory"));
    assert_string_equal(name_intern("MEMORY")->text, "MEMORY");
    assert_int_equal(name_intern("MEMORY")->key, NAME("Memory")->key);
    assert_int_not_equal(name_intern("Memory2")->key, NAME("Memory")->key);
}

static void an_arena_gives_zeroed_aligned_memory_also_after_a_reset(void **state)
{
    (void)state;
    static const char zeros[300];
    struct arena arena = {0};
    for (int round = 0; round < 2; round++) {
        const char *first = arena_copy_string(&arena, "kept");
        for (size_t size = 1; size < sizeof zeros; size++) {
            char *bytes = arena_allocate(&arena, size, 1);
            assert_int_equal((uintptr_t)bytes % _Alignof(max_align_t), 0);
            assert_memory_equal(bytes, zeros, size);
            memset(bytes, 'x', size);
        }
        assert_string_equal(first, "kept");
        arena_reset(&arena);
    }
    arena_free(&arena);
}

static void an_error_reads_as_a_compiler_would_print_it(void **state)
{
    (void)state;
    struct error error;
    error_set(&error, (struct location){"a.sub", 3, 9}, "bad %s", "caf\u00e9\x1b[0m");
    error_prefix(&error, "rank: ");
    error_set_remedy(&error, "Mend it.");
    struct text text = {0};
    error_format(&error, "error", &text);
    assert_string_equal(text_string(&text),
                        "a.sub:3:9: error: rank: bad caf\u00e9\\x1b[0m\n  Mend it.\n");
    text_free(&text);
}

static void a_warning_is_given_once_for_each_place(void **state)
{
    (void)state;
    struct warnings warnings = {0};
    const char *file = string_intern("a.sub");
    for (int i = 0; i < 6; i++) {
        warnings_format(&warnings, (struct location){file, 1 + i % 2, 1}, "unused");
    }
    assert_int_equal(warnings.list.count, 2);
    warnings_free(&warnings);
}

static void random_streams_are_splitmix64_and_differ_by_label(void **state)
{
    (void)state;
    struct random random = {0};
    assert_int_equal(random_next(&random), 0xe220a8397b1dcdaf);
    assert_int_equal(random_below(&random, 0), 0);
    assert_int_not_equal(random_derive(1, "schedd", 0), random_derive(1, "startd", 0));
    assert_int_not_equal(random_derive(1, "schedd", 0), random_derive(1, "schedd", 1));
}

static const char *suggest(const char *typed)
{
    struct suggestion suggestion = {.typed = typed};
    suggestion_offer(&suggestion, "request_memory");
    suggestion_offer(&suggestion, "requirements");
    return suggestion.best;
}

static void only_a_near_word_is_suggested(void **state)
{
    (void)state;
    assert_string_equal(suggest("REQUIRMENTS"), "requirements");
    assert_null(suggest("rank"));
}

static void word_lists_split_at_commas_and_blanks(void **state)
{
    (void)state;
    word_list words = {0};
    word_list_split(&words, " MASTER,\tSCHEDD ,, STARTD");
    assert_int_equal(words.count, 3);
    assert_true(word_list_contains(&words, "schedd"));
    ARRAY_REMOVE(words, 0);
    assert_string_equal(words.items[0], "SCHEDD");
    ARRAY_FREE(words);
}

static void whole_seconds_round_down_before_time_zero_too(void **state)
{
    (void)state;
    assert_true(vtime_whole_seconds(SECOND_US - 1) == 0);
    assert_true(vtime_whole_seconds(-1) == -1);
    assert_true(vtime_whole_seconds(-SECOND_US) == -1);
}

static void an_id_map_agrees_with_a_plain_table(void **state)
{
    (void)state;
    uint64_t plain[300] = {0};
    struct id_map map = {0};
    struct random random = {1};
    for (uint64_t step = 1; step <= 20000; step++) {
        uint64_t key = 1 + random_below(&random, COUNT_OF(plain) - 1);
        assert_true(id_map_get(&map, key) == plain[key]);
        plain[key] = random_below(&random, 2) ? step : 0;
        if (plain[key]) {
            id_map_put(&map, key, step);
        } else {
            id_map_remove(&map, key);
        }
    }
    id_map_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_keep_their_spelling_and_share_a_key),
        cmocka_unit_test(an_arena_gives_zeroed_aligned_memory_also_after_a_reset),
        cmocka_unit_test(an_error_reads_as_a_compiler_would_print_it),
        cmocka_unit_test(a_warning_is_given_once_for_each_place),
        cmocka_unit_test(random_streams_are_splitmix64_and_differ_by_label),
        cmocka_unit_test(only_a_near_word_is_suggested),
        cmocka_unit_test(word_lists_split_at_commas_and_blanks),
        cmocka_unit_test(whole_seconds_round_down_before_time_zero_too),
        cmocka_unit_test(an_id_map_agrees_with_a_plain_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
