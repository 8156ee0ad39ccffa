#include "sim/views/queue.h"

#include "nodes/knob/address.h"
#include "nodes/node/ad_facts.h"
#include "sim/report/phrases.h"
#include "sim/views/directory.h"
#include "sim/views/facts.h"

#include <ctype.h>

typedef ARRAY(size_t) host_list;

struct job_filter {
    const word_list *subjects;
    const struct queue_choice *choice;
    const char *schedd;
};

bool job_fits_subject(const struct ad *job, const char *schedd, const char *subject)
{
    const char *mark = strchr(subject, '#');
    if (mark &&
        !address_names_host(name_intern_bytes(subject, (size_t)(mark - subject))->text, schedd)) {
        return false;
    }
    subject = mark ? mark + 1 : subject;
    if (strcmp(subject, ad_text(job, NAME("Owner"))) == 0 ||
        strcmp(subject, ad_text(job, NAME("User"))) == 0) {
        return true;
    }
    char *end = NULL;
    if (!isdigit((unsigned char)*subject) ||
        strtoll(subject, &end, 10) != ad_integer(job, NAME("ClusterId"))) {
        return false;
    }
    return !*end || (*end == '.' && isdigit((unsigned char)end[1]) &&
                     strtoll(end + 1, &end, 10) == ad_integer(job, NAME("ProcId")) && !*end);
}

static bool is_chosen(const struct ad *job, const void *context)
{
    static const int64_t STATUS_SHOWN[] = {
        [JOBS_RUNNING] = STATUS_RUNNING, [JOBS_IDLE] = STATUS_IDLE, [JOBS_HELD] = STATUS_HELD};
    const struct job_filter *filter = context;
    int64_t status = STATUS_SHOWN[filter->choice->columns];
    bool fits = !filter->subjects->count;
    ARRAY_EACH (subject, *filter->subjects) {
        fits = fits || job_fits_subject(job, filter->schedd, *subject);
    }
    return fits && (!status || status == ad_integer(job, NAME("JobStatus")));
}

static bool choose_schedds(const struct moment *moment, struct view *view,
                           const struct queue_choice *choice, host_list *schedds,
                           struct error *error)
{
    const struct scenario *scenario = moment->scenario;
    size_t host = 0;
    ARRAY_EACH (name, choice->schedds) {
        if (!host_chosen(scenario, *name, DAEMON_SCHEDD, &host, error)) {
            return false;
        }
        ARRAY_PUSH(*schedds, host);
    }
    size_t collector = 0;
    if (view->pool && !collector_chosen(moment, view->pool, &collector, NULL, error)) {
        return false;
    }
    for (host = 0; !choice->schedds.count && host < scenario->hosts.count; host++) {
        if ((scenario->hosts.items[host].daemons & DAEMON_BIT(DAEMON_SCHEDD)) &&
            (!view->pool || reports_to(moment, host, DAEMON_SCHEDD, collector))) {
            ARRAY_PUSH(*schedds, host);
        }
    }
    return true;
}

/* A schedd that is down is only worth a note, as long as another answers. */
static bool drop_silent(const struct moment *moment, struct view *view, host_list *schedds,
                        struct error *error)
{
    size_t kept = 0;
    error_set(error, NOWHERE, "there is no schedd to ask");
    ARRAY_EACH (host, *schedds) {
        if (moment_runs(moment, *host, DAEMON_SCHEDD)) {
            schedds->items[kept++] = *host;
            continue;
        }
        error_set(error, NOWHERE, "the schedd on %s is down at %s, so its jobs cannot be listed",
                  moment->scenario->hosts.items[*host].name, duration_phrase(moment->at_us));
        warnings_add(schedds->count > 1 ? &view->notes : NULL, error);
    }
    schedds->count = kept;
    return kept > 0;
}

static void print_schedd(const struct moment *moment, struct view *view,
                         const struct job_filter *filter, size_t host)
{
    int64_t now = moment_unix_time(moment, moment->at_us);
    ad_list all = {0};
    ad_list chosen = {0};
    moment_ask_schedd(moment, host, &all);
    ARRAY_EACH (job, all) {
        if (is_chosen(*job, filter)) {
            ARRAY_PUSH(chosen, ad_retain(*job));
        }
    }
    view_select(view, now, &chosen);
    fprintf(view->stream, "\n\n-- Schedd: %s : <%s:9618?... @ %s\n", printable(filter->schedd),
            host_ip(host), date_text("%m/%d/%y %T", now));
    enum job_columns columns =
        filter->choice->in_batches ? JOBS_IN_BATCHES : filter->choice->columns;
    if (!view->only_totals) {
        job_table_print(&chosen, &all, columns, view->stream);
    }
    if (view->only_totals || (columns != JOBS_RUNNING && columns != JOBS_IDLE)) {
        fputs(view->only_totals ? "" : "\n", view->stream);
        job_totals_print(&chosen, &all, view->stream);
    }
    ad_list_free(&all);
    ad_list_free(&chosen);
}

bool queue_print(const struct moment *moment, struct view *view, const struct queue_choice *choice,
                 struct error *error)
{
    host_list schedds = {0};
    bool answered = choose_schedds(moment, view, choice, &schedds, error) &&
                    drop_silent(moment, view, &schedds, error);
    ad_list listed = {0};
    for (size_t i = 0; answered && i < schedds.count; i++) {
        size_t host = schedds.items[i];
        struct job_filter filter = {&view->subjects, choice,
                                    moment->scenario->hosts.items[host].name};
        if (view->form == FORM_TABLE) {
            print_schedd(moment, view, &filter, host);
            continue;
        }
        ad_list jobs = {0};
        moment_ask_schedd(moment, host, &jobs);
        ad_list_filter(&jobs, is_chosen, &filter);
        ARRAY_EACH (job, jobs) {
            ARRAY_PUSH(listed, *job);
        }
        ARRAY_FREE(jobs);
    }
    if (answered && view->form != FORM_TABLE) {
        int64_t now = moment_unix_time(moment, moment->at_us);
        view_select(view, now, &listed);
        view_print_ads(view, now, &listed);
        if (!listed.count) {
            warnings_format(&view->notes, NOWHERE, "no such job is in the queue at %s",
                            duration_phrase(moment->at_us));
        }
    }
    ad_list_free(&listed);
    ARRAY_FREE(schedds);
    return answered;
}
