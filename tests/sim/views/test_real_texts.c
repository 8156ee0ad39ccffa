/* Fed with a real pool's ads, the views print what the real tools printed, to the character. */
#include "tests/support/runs.h"

#include "sim/input/file/ad_file.h"
#include "sim/views/facts.h"
#include "sim/views/priorities.h"
#include "sim/views/queue.h"
#include "sim/views/status.h"

#include <time.h>

static const char *const HOSTS[] = {"one-pool/submit.a.example", "flocked/submit.a.example",
                                    "flocked/submit.b.example", "one-pool/submit.b.example"};

/* The last of HOSTS shares its pool with the first, and has only a queue. */
enum {
    POOL_COUNT = COUNT_OF(HOSTS) - 1
};

static const char *dump(const char *host, const char *name)
{
    return read_file(formatted("%s/tests/reference/dumps/%s/%s", FLOCKSIM_SOURCE, host, name));
}

static ad_list ads_in(const char *text)
{
    ad_list ads = {0};
    for (const char *end = NULL; (end = strstr(text, "\n\n")); text = end + 2) {
        struct error error;
        struct source source = {formatted("%.*s", (int)(end - text), text), .folder = "."};
        ARRAY_PUSH(ads, ad_file_parse(&source, NULL, &error));
        assert_non_null(ARRAY_LAST(ads));
    }
    return ads;
}

static FILE *capture(void)
{
    return fopen(scratch_write("captured", ""), "w");
}

static const char *captured(FILE *stream)
{
    fclose(stream);
    return read_file("captured");
}

static const char *status_of(const char *text, enum ad_form form, struct status_choice choice)
{
    ad_list ads = ads_in(text);
    for (size_t i = 0; i < ads.count / 2; i++) {
        const struct ad *swapped = ads.items[i];
        ads.items[i] = ads.items[ads.count - 1 - i];
        ads.items[ads.count - 1 - i] = swapped;
    }
    ads_sort_by_machine(&ads);
    struct view view = {.form = form, .stream = capture()};
    status_print_ads(&ads, 0, &view, choice);
    ad_list_free(&ads);
    return captured(view.stream);
}

/* In one pool, a startd sent an update between the two dumps. */
static const char *usual_status(const char *host)
{
    const char *real = dump(host, "status.txt");
    return host == HOSTS[1] ? replaced(replaced(real, "04:21", "04:01"), "01:51", "01:31") : real;
}

static void status_tables_are_the_real_ones(void **state)
{
    (void)state;
    for (size_t i = 0; i < POOL_COUNT; i++) {
        const char *ads = dump(HOSTS[i], "status.long");
        assert_string_equal(status_of(ads, FORM_TABLE, (struct status_choice){0}),
                            usual_status(HOSTS[i]));
        assert_string_equal(
            status_of(ads, FORM_TABLE, (struct status_choice){.columns = SLOTS_SERVER}),
            dump(HOSTS[i], "status-server.txt"));
        assert_string_equal(status_of(ads, FORM_TABLE, (struct status_choice){.compact = true}),
                            dump(HOSTS[i], "status-compact.txt"));
    }
}

static void whole_ads_are_printed_as_the_real_ones(void **state)
{
    (void)state;
    static const char *const FILES[] = {
        [FORM_LONG] = "status.long", [FORM_JSON] = "status.json", [FORM_XML] = "status.xml"};
    for (size_t i = 0; i < POOL_COUNT; i++) {
        for (enum ad_form form = FORM_LONG; form <= FORM_XML; form++) {
            assert_string_equal(
                status_of(dump(HOSTS[i], "status.long"), form, (struct status_choice){0}),
                dump(HOSTS[i], FILES[form]));
        }
    }
}

/* The tools ran one after another, so the jobs are shown as of the time in the banner. */
static void check_queue(const char *host, const char *file, enum job_columns columns)
{
    const char *real = dump(host, file);
    struct tm calendar = {0};
    const char *table = strptime(strstr(real, " @ "), " @ %m/%d/%y %T", &calendar) + 1;
    ad_list dumped = ads_in(dump(host, "queue.long"));
    ad_list jobs = {0};
    ARRAY_EACH (job, dumped) {
        if (columns != JOBS_RUNNING || jobs_counted(job, 1).running) {
            struct ad *ad = ad_create(*job);
            ad_set(ad, NAME("ServerTime"), INTEGER_VALUE(timegm(&calendar)));
            ARRAY_PUSH(jobs, ad);
        }
    }
    FILE *stream = capture();
    job_table_print(&jobs, &dumped, columns, stream);
    if (columns != JOBS_RUNNING) {
        fputc('\n', stream);
        job_totals_print(&jobs, &dumped, stream);
    }
    assert_string_equal(captured(stream), table);
    ad_list_free(&dumped);
    ad_list_free(&jobs);
}

static void queue_tables_are_the_real_ones(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(HOSTS); i++) {
        check_queue(HOSTS[i], "queue.txt", JOBS_IN_BATCHES);
        check_queue(HOSTS[i], "queue-nobatch.txt", JOBS_ONE_BY_ONE);
        check_queue(HOSTS[i], "queue-run.txt", JOBS_RUNNING);
    }
}

static bool is_account(const struct ad *ad, const void *context)
{
    (void)context;
    return strcmp(fact_text(ad, "MyType", ""), "Accounting") == 0;
}

static void priority_tables_are_the_real_ones(void **state)
{
    (void)state;
    static const char SINCE_1970[] = "20812+14:1";
    for (size_t i = 0; i < POOL_COUNT; i++) {
        ad_list accounts = ads_in(dump(HOSTS[i], "any.long"));
        ad_list_filter(&accounts, is_account, NULL);
        FILE *stream = capture();
        priority_table_print(&accounts, fact_integer(accounts.items[0], "LastUpdate"),
                             &(struct priority_choice){.all_users = true}, stream);
        const char *real = dump(HOSTS[i], "userprio.txt");
        assert_string_equal(captured(stream), strstr(real, SINCE_1970)
                                                  ? replaced(real, SINCE_1970, "          ")
                                                  : real);
        ad_list_free(&accounts);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(status_tables_are_the_real_ones),
        cmocka_unit_test(whole_ads_are_printed_as_the_real_ones),
        cmocka_unit_test(queue_tables_are_the_real_ones),
        cmocka_unit_test(priority_tables_are_the_real_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
