/* Moving the clock, and telling what happens on the way. */
#include "sim/shell/session.h"

#include "sim/diagnosis/telling.h"
#include "sim/input/scenario/quantity.h"
#include "sim/report/phrases.h"
#include "sim/report/progress.h"
#include "sim/shell/clock.h"
#include "sim/shell/narration.h"
#include "sim/views/facts.h"

/* How long a step waits for its next message or cycle. */
#define LONGEST_SILENCE_US DAY_US
/* A negotiator that has been silent for so long has ended its cycle. */
#define LONGEST_CYCLE_PAUSE_US (10 * MINUTE_US)

enum {
    MOST_LINES = 30,
    MOST_LINES_WITH_POOL_NEWS = 50,
};

struct teller {
    const struct scenario *scenario;
    vtime_us after_us;
    enum importance least;
    bool tells_all;
    FILE *stream;
    size_t told;
    size_t left_out;
};

static void tell(void *context, const struct observation *seen)
{
    struct teller *teller = context;
    enum importance importance = seen->at_us > teller->after_us ? importance_of(seen) : UNTOLD;
    if (importance < teller->least) {
        return;
    }
    if (!teller->tells_all &&
        teller->told >= (importance == ABOUT_THE_POOL ? MOST_LINES_WITH_POOL_NEWS : MOST_LINES)) {
        teller->left_out++;
        return;
    }
    teller->told++;
    struct text sentence = {0};
    narrate(teller->scenario, seen, &sentence);
    progress_end();
    print_paragraph(string_format("%13s  ", clock_shown(seen->at_us)), text_string(&sentence),
                    teller->stream);
    text_free(&sentence);
}

static bool move(struct session *session, struct place place, struct teller teller,
                 struct error *error)
{
    struct stage *stage = stage_load(place, error);
    teller.scenario = stage ? stage->scenario : NULL;
    teller.after_us = session_now(session);
    teller.least = teller.tells_all ? A_MESSAGE : teller.least;
    if (!stage || !stage_play(stage, &(struct observer){tell, &teller}, error)) {
        stage_destroy(stage);
        return false;
    }
    if (teller.left_out) {
        fprintf(teller.stream, "%13s  (%s left out; -all tells everything)\n", "",
                counted(teller.left_out, "line"));
    }
    session_enter(session, stage);
    return true;
}

struct search {
    struct moment *moment;
    vtime_us after_us;
    size_t wanted;
    size_t found;
    vtime_us found_us;
    size_t negotiator; /* Of the last cycle wanted. */
    bool is_over;
};

static void end_search(struct search *search, vtime_us at_us)
{
    search->is_over = true;
    moment_cut_short(search->moment, at_us);
}

static void seek_message(void *context, const struct observation *seen)
{
    struct search *search = context;
    if (search->is_over || seen->at_us <= search->after_us) {
        return;
    }
    if (importance_of(seen) != UNTOLD && seen->at_us != search->found_us) {
        search->found_us = seen->at_us;
        search->found++;
    }
    if (search->found == search->wanted || seen->at_us > search->found_us + LONGEST_SILENCE_US) {
        end_search(search, seen->at_us);
    }
}

/* A cycle ends with its negotiator's last record, or when a schedd has had its last word. */
static bool belongs_to_cycle(const struct search *search, const struct observation *seen)
{
    if (OBSERVED(seen, match) || OBSERVED(seen, end_negotiate)) {
        return seen->peer.host == search->moment->scenario->hosts.items[search->negotiator].name;
    }
    return seen->kind == OBSERVED_RECORD && seen->daemon == DAEMON_NEGOTIATOR &&
           seen->host == search->negotiator;
}

static void seek_cycle(void *context, const struct observation *seen)
{
    struct search *search = context;
    if (search->is_over || seen->at_us <= search->after_us) {
        return;
    }
    bool starts_cycle = OBSERVED(seen, cycle_started);
    bool is_last = search->found == search->wanted;
    if (seen->at_us > search->found_us + (is_last ? LONGEST_CYCLE_PAUSE_US : LONGEST_SILENCE_US) ||
        (is_last && starts_cycle && seen->host == search->negotiator)) {
        end_search(search, seen->at_us);
    } else if (!is_last && starts_cycle) {
        search->found++;
        search->negotiator = seen->host;
        search->found_us = seen->at_us;
    } else if (is_last && belongs_to_cycle(search, seen)) {
        search->found_us = seen->at_us;
    }
}

bool session_step(struct session *session, enum stride stride, size_t count, bool tells_all,
                  FILE *stream, struct error *error)
{
    struct place place = session->stage->place;
    vtime_us horizon_us = vtime_earlier(place.now_us + (vtime_us)(count + 1) * LONGEST_SILENCE_US,
                                        LONGEST_DURATION_US);
    struct stage *ahead = stage_load((struct place){place.version, horizon_us}, error);
    if (!ahead) {
        return false;
    }
    struct search search = {&ahead->moment, place.now_us, count, .found_us = place.now_us};
    struct observer seeker = {stride == STRIDE_CYCLES ? seek_cycle : seek_message, &search};
    bool played = stage_play(ahead, &seeker, error);
    stage_destroy(ahead);
    if (played && !search.found) {
        return FAIL(error, NOWHERE, "no %s within a day from now",
                    stride == STRIDE_CYCLES ? "negotiator begins a cycle" : "message is sent");
    }
    struct teller teller = {.least = ABOUT_A_CYCLE,
                            .tells_all = tells_all || stride == STRIDE_MESSAGES,
                            .stream = stream};
    return played && move(session, (struct place){place.version, search.found_us}, teller, error);
}

bool session_go_to(struct session *session, vtime_us at_us, bool tells_all, FILE *stream,
                   struct error *error)
{
    if (at_us > LONGEST_DURATION_US) {
        return FAIL(error, NOWHERE, "the clock stops at %s", clock_exact(LONGEST_DURATION_US));
    }
    const struct version *latest = session->stage->place.version;
    struct place place = {latest, at_us};
    while (place.version->at_us > at_us) {
        place.version = place.version->earlier;
    }
    struct teller teller = {.least = ABOUT_A_JOB, .tells_all = tells_all, .stream = stream};
    if (!move(session, place, teller, error)) {
        return false;
    }
    session_print_taken_back(session, latest, stream);
    return true;
}

void session_print_taken_back(const struct session *session, const struct version *latest,
                              FILE *stream)
{
    for (; latest->at_us > session->stage->place.version->at_us; latest = latest->earlier) {
        fprintf(stream, "Taken back: at %s, %s.\n", clock_shown(latest->at_us),
                printable(latest->action));
    }
}

void session_print_state(const struct session *session, FILE *stream)
{
    const struct stage *stage = session->stage;
    ad_list jobs = {0};
    size_t silent = 0;
    for (size_t host = 0; host < stage->scenario->hosts.count; host++) {
        if (moment_runs(&stage->moment, host, DAEMON_SCHEDD)) {
            moment_ask_schedd(&stage->moment, host, &jobs);
        } else if (stage->scenario->hosts.items[host].daemons & DAEMON_BIT(DAEMON_SCHEDD)) {
            silent++;
        }
    }
    struct job_counts counts = jobs_counted(jobs.items, jobs.count);
    fprintf(stream, "At %s: %s running, %zu idle, ", clock_shown(stage->place.now_us),
            counted(counts.running, "job"), counts.idle);
    if (counts.held) {
        fprintf(stream, "%zu held, ", counts.held);
    }
    fprintf(stream, "%zu completed%s.\n", stage->past.completed_jobs,
            silent ? string_format("; %s down, and not counted", counted(silent, "schedd")) : "");
    ad_list_free(&jobs);
}
