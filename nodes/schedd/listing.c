#include "nodes/schedd/listing.h"

#include "nodes/schedd/state.h"

/* HTCondor adds a run to RemoteWallClockTime only when it ends; until then tools use ShadowBday. */
static struct ad *listed_while_running(const struct schedd *schedd, const struct claim *claim)
{
    struct ad *ad = running_job_ad(schedd, claim);
    const struct name *earlier_runs = NAME("RemoteWallClockTime");
    ad_set(ad, earlier_runs,
           REAL_VALUE(value_to_real(ad_plain_value(claim->job->ad, earlier_runs), 0)));
    ad_set(ad, NAME("CurrentHosts"), INTEGER_VALUE(1));
    if (claim->grant.pool[0]) {
        ad_set(ad, NAME("RemotePool"), STRING_VALUE(claim->grant.pool));
    }
    return ad;
}

static const struct ad *listed(const struct schedd *schedd, const struct job *job, size_t siblings)
{
    const struct claim *claim = claim_running(schedd, job->claim, job->cluster, job->proc);
    struct ad *ad = claim ? listed_while_running(schedd, claim) : ad_create(job->ad);
    ad_set(ad, NAME("ServerTime"), INTEGER_VALUE(node_unix_time(&schedd->node)));
    ad_set(ad, NAME("TotalSubmitProcs"), INTEGER_VALUE((int64_t)siblings));
    struct text id = {0};
    text_format(&id, "%s#%d.%d#%lld", schedd->node.host, job->cluster, job->proc,
                (long long)ad_integer(ad, NAME("QDate")));
    ad_set(ad, NAME("GlobalJobId"), STRING_VALUE(id.bytes));
    text_free(&id);
    return ad;
}

void on_queue_query(struct node *node, const struct node_input *input)
{
    const struct schedd *schedd = (const struct schedd *)node;
    ARRAY(const struct ad *) ads = {0};
    ARRAY_EACH (cluster, schedd->queue.clusters) {
        for (size_t proc = 0; proc < cluster->count; proc++) {
            if (cluster->jobs[proc].ad) {
                ARRAY_PUSH(ads, listed(schedd, &cluster->jobs[proc], cluster->count));
            }
        }
    }
    node_reply(node, input,
               (struct mail){&(Wire__Answer){WIRE_TYPE(answer)}, ads.items, ads.count});
    ARRAY_EACH (ad, ads) {
        ad_release(*ad);
    }
    ARRAY_FREE(ads);
}
