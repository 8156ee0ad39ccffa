#include "sim/shell/narration.h"

#include "nodes/node/ad_facts.h"
#include "sim/report/phrases.h"

static const char *slot_in(const struct scene *scene, size_t index)
{
    return ad_text(scene->seen->mail->ads[index], NAME("Name"));
}

static const char *schedd_of(const struct scene *scene)
{
    return scene->seen->daemon == DAEMON_SCHEDD ? scene->host : scene->seen->peer.host;
}

static const char *enclosed_job(const struct scene *scene)
{
    const struct ad *job = scene->seen->mail->ads[0];
    return job_name(scene, schedd_of(scene), (int32_t)ad_integer(job, NAME("ClusterId")),
                    (int32_t)ad_integer(job, NAME("ProcId")));
}

static void describe_update(const struct scene *scene)
{
    static const char *const NOUNS[] = {[WIRE__AD_KIND__SLOT_ADS] = "slot ad",
                                        [WIRE__AD_KIND__SUBMITTER_ADS] = "submitter ad",
                                        [WIRE__AD_KIND__NEGOTIATOR_ADS] = "negotiator ad"};
    const Wire__Update *update = scene->body;
    const struct mail *mail = scene->seen->mail;
    if (!mail->ad_count) {
        text_format(scene->out, "the withdrawal of %s",
                    counted(update->n_adverts, NOUNS[update->kind]));
    } else if (update->kind == WIRE__AD_KIND__SUBMITTER_ADS && mail->ad_count == 1) {
        text_format(scene->out, "a submitter ad: %s has %s", slot_in(scene, 0),
                    counted((size_t)ad_integer(mail->ads[0], NAME("IdleJobs")), "idle job"));
    } else {
        text_append(scene->out, counted(mail->ad_count, NOUNS[update->kind]));
    }
    text_append(scene->out, update->flock_level  ? ", by flocking"
                            : update->hibernates ? ", before it sleeps"
                                                 : "");
}

static void describe_query(const struct scene *scene)
{
    const Wire__Query *query = scene->body;
    bool seeks_negotiator =
        query->n_tables == 1 && query->tables[0]->kind == WIRE__AD_KIND__NEGOTIATOR_ADS;
    text_append(scene->out, seeks_negotiator ? "a query for the negotiator's address"
                                             : "a query for the pool's ads");
}

static void describe_negotiate(const struct scene *scene)
{
    text_format(scene->out, "a call for the idle jobs of %s",
                ((const Wire__Negotiate *)scene->body)->submitter);
}

static void describe_requests(const struct scene *scene)
{
    const Wire__Requests *requests = scene->body;
    size_t jobs = 0;
    for (size_t i = 0; i < requests->n_requests; i++) {
        jobs += requests->requests[i]->count;
    }
    if (requests->refused) {
        text_append(scene->out, "a refusal to negotiate");
    } else {
        text_format(scene->out, "%s, for %s", counted(requests->n_requests, "resource request"),
                    counted(jobs, "job"));
    }
}

static void describe_match(const struct scene *scene)
{
    const Wire__Match *match = scene->body;
    text_format(scene->out, "a match: %s for job %s", slot_in(scene, 0),
                job_name(scene, schedd_of(scene), match->cluster, match->proc));
}

static void describe_end_of_turn(const struct scene *scene)
{
    const Wire__EndNegotiate *end = scene->body;
    text_format(scene->out, "the end of the turn of %s", end->submitter);
    if (end->rejections) {
        text_format(scene->out, ", with %s unmatched", counted(end->rejections, "request"));
    }
}

static void describe_claim_request(const struct scene *scene)
{
    text_format(scene->out, "a request to claim a slot for job %s", enclosed_job(scene));
}

static void describe_claim_reply(const struct scene *scene)
{
    const Wire__ClaimReply *reply = scene->body;
    if (!reply->accepted) {
        text_append(scene->out, "a refusal of the claim");
        return;
    }
    text_format(scene->out, "a claim on %s", slot_in(scene, 0));
    if (reply->leftover_claim && scene->seen->mail->ad_count > 1) {
        text_format(scene->out, ", and the leftovers of its parent (%s)",
                    counted((size_t)ad_integer(scene->seen->mail->ads[1], NAME("Cpus")), "core"));
    }
}

static void describe_activation(const struct scene *scene)
{
    text_format(scene->out, "job %s, to start on its claim", enclosed_job(scene));
}

static void describe_exit(const struct scene *scene)
{
    const Wire__JobExited *exited = scene->body;
    text_format(scene->out, "the news that job %s has %s",
                job_name(scene, schedd_of(scene), exited->cluster, exited->proc),
                exited->outcome == WIRE__OUTCOME__COMPLETED ? "completed" : "been stopped");
}

static void describe_reconnect_reply(const struct scene *scene)
{
    const Wire__ReconnectReply *reply = scene->body;
    text_format(scene->out, "the answer that job %s is %s",
                job_name(scene, schedd_of(scene), reply->cluster, reply->proc),
                reply->found ? "still there" : "gone");
}

static void describe_control(const struct scene *scene)
{
    text_format(scene->out, "an order to %s the negotiator",
                ((const Wire__ControlNegotiator *)scene->body)->run ? "start" : "stop");
}

static void describe_notice(const struct scene *scene)
{
    text_format(scene->out, "word that this manager %s",
                ((const Wire__HadNotice *)scene->body)->leads ? "leads" : "does not lead");
}

static void describe_drain_reply(const struct scene *scene)
{
    const Wire__DrainReply *reply = scene->body;
    text_format(scene->out, "its %s to drain%s%s", reply->accepted ? "consent" : "refusal",
                reply->accepted ? "" : ": ", reply->why);
}

static const struct {
    const ProtobufCMessageDescriptor *type;
    const char *words;
    void (*describe)(const struct scene *scene);
} MESSAGES[] = {
    {&wire__update__descriptor, .describe = describe_update},
    {&wire__update_denied__descriptor, .words = "a refusal: it may not flock here"},
    {&wire__query__descriptor, .describe = describe_query},
    {&wire__answer__descriptor, .words = "the ads that it asked for"},
    {&wire__reschedule__descriptor, .words = "RESCHEDULE, a request for a cycle"},
    {&wire__negotiate__descriptor, .describe = describe_negotiate},
    {&wire__requests__descriptor, .describe = describe_requests},
    {&wire__match__descriptor, .describe = describe_match},
    {&wire__end_negotiate__descriptor, .describe = describe_end_of_turn},
    {&wire__request_claim__descriptor, .describe = describe_claim_request},
    {&wire__claim_reply__descriptor, .describe = describe_claim_reply},
    {&wire__activate__descriptor, .describe = describe_activation},
    {&wire__activation_refused__descriptor, .words = "a refusal to start the job"},
    {&wire__job_exited__descriptor, .describe = describe_exit},
    {&wire__stop_job__descriptor, .words = "an order to stop a job"},
    {&wire__release_claim__descriptor, .words = "the release of a claim"},
    {&wire__alive__descriptor, .words = "a request to renew the leases of its claims"},
    {&wire__leases_renewed__descriptor, .words = "renewed leases"},
    {&wire__reconnect__descriptor, .words = "a request to reconnect to a job"},
    {&wire__reconnect_reply__descriptor, .describe = describe_reconnect_reply},
    {&wire__had_alive__descriptor, .words = "word that it leads"},
    {&wire__had_candidate__descriptor, .words = "its bid to lead"},
    {&wire__control_negotiator__descriptor, .describe = describe_control},
    {&wire__had_notice__descriptor, .describe = describe_notice},
    {&wire__replica_version__descriptor, .words = "the version of the accountant's file"},
    {&wire__replica_wanted__descriptor, .words = "a request for the accountant's file"},
    {&wire__replica_follows__descriptor, .words = "word that the accountant's file follows"},
    {&wire__accountant_file__descriptor, .words = "a copy of the accountant's file"},
    {&wire__drain__descriptor, .words = "a request to drain"},
    {&wire__drain_reply__descriptor, .describe = describe_drain_reply},
    {&wire__cancel_drain__descriptor, .words = "an order to stop draining"},
    {&wire__wake__descriptor, .words = "a call to wake"},
};

void describe_mail(const struct scene *scene)
{
    const ProtobufCMessageDescriptor *type = mail_type(scene->seen->mail);
    size_t i = 0;
    while (i < COUNT_OF(MESSAGES) && MESSAGES[i].type != type) {
        i++;
    }
    if (i == COUNT_OF(MESSAGES)) {
        text_format(scene->out, "the message %s", type->short_name);
    } else if (MESSAGES[i].words) {
        text_append(scene->out, MESSAGES[i].words);
    } else {
        MESSAGES[i].describe(scene);
    }
}
