/* Times when nothing could match: a pool had no negotiator, or a schedd was cut off from it. */
#include "sim/diagnosis/finders.h"

#include "sim/report/phrases.h"

struct span {
    vtime_us from_us;
    vtime_us to_us;
};

static bool waited_during(const struct job_result *job, struct span span)
{
    vtime_us since_us = job->submitted_us;
    ARRAY_EACH (run, job->runs) {
        if (since_us < span.to_us && run->placed_us > span.from_us) {
            return true;
        }
        since_us = run->outcome == RUN_COMPLETED || run->outcome == RUN_REMOVED ? VTIME_NEVER
                                                                                : run->end_us;
    }
    return since_us < span.to_us && !job->held && !job->removed;
}

static size_t count_waiting(const struct results *results, size_t schedd, struct span span)
{
    size_t count = 0;
    for (size_t job = 0; job < results->submitted_count; job++) {
        count += results->jobs[job].schedd == schedd && waited_during(&results->jobs[job], span);
    }
    return count;
}

static const char *span_phrase(const struct results *results, struct span span)
{
    return string_format("From %s to %s", duration_phrase(span.from_us),
                         span.to_us >= results->end_us ? "the end" : duration_phrase(span.to_us));
}

static bool serves(const struct inquiry *inquiry, const struct term *term, size_t schedd)
{
    return addresses_overlap(inquiry->trial.scenario,
                             collectors_of(&inquiry->machines, term->host, DAEMON_NEGOTIATOR),
                             collectors_of(&inquiry->machines, schedd, DAEMON_SCHEDD));
}

/* `before` and `after` are the terms on either side of the gap; either may be NULL. */
static void note_gap(struct diagnosis *diagnosis, size_t schedd, struct span gap,
                     const struct term *before, const struct term *after)
{
    const struct results *results = diagnosis->trial.results;
    const struct scenario *scenario = results->scenario;
    struct note note = {.code = "no-negotiator", .jobs = count_waiting(results, schedd, gap)};
    if (gap.to_us <= gap.from_us || !note.jobs) {
        return;
    }
    const char *takeover = "";
    if (after && (scenario->hosts.items[after->host].daemons & DAEMON_BIT(DAEMON_HAD))) {
        takeover = string_format(" HAD then elected %s; that takes two to three of its steps after "
                                 "the last word from a leader.",
                                 name_of_host(scenario, after->host));
        settings_add(&note.settings, knob_behind(scenario, after->host, DAEMON_HAD,
                                                 "HAD_CONNECTION_TIMEOUT", gap.to_us));
    }
    note.summary = string_format(
        "%s the home pool of %s had no negotiator%s, so it matched nothing while %s waited.%s",
        span_phrase(results, gap), name_of_host(scenario, schedd),
        before ? string_format(", after the one on %s ended", name_of_host(scenario, before->host))
               : "",
        counted(note.jobs, "job"), takeover);
    ARRAY_PUSH(diagnosis->notes, note);
}

static void note_gaps(struct diagnosis *diagnosis, size_t schedd)
{
    const struct results *results = diagnosis->trial.results;
    const struct term *latest = NULL; /* The one that has lasted longest so far. */
    ARRAY_EACH (term, results->terms) {
        if (serves(&diagnosis->inquiry, term, schedd)) {
            note_gap(diagnosis, schedd, (struct span){latest ? latest->end_us : 0, term->start_us},
                     latest, term);
            latest = !latest || term->end_us > latest->end_us ? term : latest;
        }
    }
    note_gap(diagnosis, schedd, (struct span){latest ? latest->end_us : 0, results->end_us}, latest,
             NULL);
}

static vtime_us time_of_healing(const struct results *results, const struct scenario_event *cut,
                                size_t one_host, size_t other_host)
{
    ARRAY_EACH (event, results->scenario->events) {
        if (event > cut && event->kind == EVENT_HEAL &&
            event_concerns_link(results->scenario, event, one_host, other_host)) {
            return vtime_earlier(event->at_us, results->end_us);
        }
    }
    return results->end_us;
}

/* The cut lasts for the schedd until some negotiator of its pool runs on its own side. */
static void note_cut(struct diagnosis *diagnosis, size_t schedd, const struct scenario_event *cut)
{
    const struct results *results = diagnosis->trial.results;
    const struct scenario *scenario = results->scenario;
    struct span span = {cut->at_us, results->end_us};
    const struct term *beyond = NULL;
    ARRAY_EACH (term, results->terms) {
        if (term->end_us <= span.from_us || term->start_us >= span.to_us ||
            !serves(&diagnosis->inquiry, term, schedd)) {
            continue;
        }
        if (event_concerns_link(scenario, cut, schedd, term->host)) {
            beyond = term;
            span.to_us =
                vtime_earlier(span.to_us, time_of_healing(results, cut, schedd, term->host));
        } else {
            span.to_us = vtime_earlier(span.to_us, term->start_us);
        }
    }
    struct note note = {
        .code = "cut-off",
        .jobs = beyond && span.to_us > span.from_us ? count_waiting(results, schedd, span) : 0};
    if (note.jobs) {
        note.summary = string_format(
            "%s the link between %s and %s was down, which cut %s off from the negotiator on %s. "
            "%s "
            "waited, even for machines on the schedd's own side: only a negotiator makes matches.",
            span_phrase(results, span), scenario->realms.items[cut->realms[0]],
            scenario->realms.items[cut->realms[1]], name_of_host(scenario, schedd),
            name_of_host(scenario, beyond->host), counted(note.jobs, "job"));
        settings_add(&note.settings,
                     knob_behind(scenario, schedd, DAEMON_SCHEDD, "CONDOR_HOST", span.from_us));
        ARRAY_PUSH(diagnosis->notes, note);
    }
}

static void note_two_leaders(struct diagnosis *diagnosis)
{
    const struct results *results = diagnosis->trial.results;
    const struct machines *machines = &diagnosis->inquiry.machines;
    ARRAY_EACH (later, results->terms) {
        for (const struct term *term = results->terms.items; term < later; term++) {
            struct span both = {later->start_us, vtime_earlier(term->end_us, later->end_us)};
            if (both.to_us > both.from_us &&
                addresses_overlap(results->scenario,
                                  collectors_of(machines, term->host, DAEMON_NEGOTIATOR),
                                  collectors_of(machines, later->host, DAEMON_NEGOTIATOR))) {
                ARRAY_PUSH(
                    diagnosis->notes,
                    (struct note){
                        .code = "two-negotiators",
                        .summary = string_format(
                            "%s both %s and %s negotiated for one pool, each with books of "
                            "its own. The usage that the loser recorded is never merged.",
                            span_phrase(results, both), name_of_host(results->scenario, term->host),
                            name_of_host(results->scenario, later->host))});
            }
        }
    }
}

void note_lost_usage(struct diagnosis *diagnosis, const struct observation *observation)
{
    const struct scenario *scenario = diagnosis->trial.scenario;
    const Wire__AccountsInherited *accounts = observation->mail->body;
    const char *start =
        accounts->found
            ? string_format(
                  "the priorities that %s had recorded %s earlier; any usage since is forgotten",
                  accounts->author, duration_phrase(observation->at_us - accounts->written_us))
            : "no record of past usage, so every user has the best priority";
    struct note note = {.code = "usage-lost",
                        .summary = string_format("At %s %s became the leader, with %s.",
                                                 duration_phrase(observation->at_us),
                                                 name_of_host(scenario, observation->host), start)};
    settings_add(&note.settings, knob_behind(scenario, observation->host, DAEMON_MASTER,
                                             "REPLICATION_INTERVAL", observation->at_us));
    ARRAY_PUSH(diagnosis->notes, note);
}

void unanswered_claims_observe(struct unanswered_claims *claims,
                               const struct observation *observation)
{
    if (observation->kind != OBSERVED_UNDELIVERED || !MAIL_IS(observation->mail, request_claim)) {
        return;
    }
    if (claims->count++ == 0) {
        claims->first_us = observation->at_us;
        claims->schedd = observation->host;
        claims->machine = observation->peer.host;
    }
    claims->last_us = observation->at_us;
}

void note_stale_ads(struct diagnosis *diagnosis, const struct unanswered_claims *claims)
{
    const struct results *results = diagnosis->trial.results;
    if (!claims->count) {
        return;
    }
    struct span span = {claims->first_us, claims->last_us};
    struct note note = {
        .code = "stale-ads",
        .jobs = count_waiting(results, claims->schedd, (struct span){span.from_us, span.to_us + 1}),
        .summary = string_format(
            "%s, %s went unanswered, the first to %s. A collector serves the ad of a machine that "
            "it no longer hears "
            "from for up to twice CLASSAD_LIFETIME, and until then matches are spent on it.",
            span_phrase(results, span), counted(claims->count, "claim request"), claims->machine)};
    word_list collectors = {0};
    word_list_split(&collectors,
                    collectors_of(&diagnosis->inquiry.machines, claims->schedd, DAEMON_SCHEDD));
    ARRAY_EACH (address, collectors) {
        const struct scenario_host *host = scenario_find_host(results->scenario, *address);
        if (host && (host->daemons & DAEMON_BIT(DAEMON_COLLECTOR))) {
            settings_add(&note.settings,
                         knob_behind(results->scenario, host_named(results->scenario, *address),
                                     DAEMON_COLLECTOR, "CLASSAD_LIFETIME", span.from_us));
        }
    }
    ARRAY_FREE(collectors);
    ARRAY_PUSH(diagnosis->notes, note);
}

void note_outages(struct diagnosis *diagnosis)
{
    const struct scenario *scenario = diagnosis->trial.scenario;
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        if (!(scenario->hosts.items[host].daemons & DAEMON_BIT(DAEMON_SCHEDD))) {
            continue;
        }
        note_gaps(diagnosis, host);
        ARRAY_EACH (event, scenario->events) {
            if (event->kind == EVENT_PARTITION) {
                note_cut(diagnosis, host, event);
            }
        }
    }
    note_two_leaders(diagnosis);
}
