#include "sim/shell/narration.h"

const char *job_name(const struct scene *scene, const char *schedd, int32_t cluster, int32_t proc)
{
    return scene->scenario->has_several_schedds ? string_format("%s#%d.%d", schedd, cluster, proc)
                                                : string_format("%d.%d", cluster, proc);
}

/* Of the engine's mail, Submit and FileRead are told by the records that follow them. */
static enum importance importance_of_order(const struct observation *seen)
{
    bool is_boot = MAIL_IS(seen->mail, boot);
    if (is_boot || MAIL_IS(seen->mail, stop)) {
        return seen->daemon == DAEMON_MASTER || seen->daemon == DAEMON_NEGOTIATOR ? ABOUT_THE_POOL
                                                                                  : A_MESSAGE;
    }
    return MAIL_IS(seen->mail, reconfig) && seen->daemon == DAEMON_MASTER ? ABOUT_THE_POOL : UNTOLD;
}

enum importance importance_of(const struct observation *seen)
{
    switch (seen->kind) {
    case OBSERVED_RECORD:
        return importance_of_record(seen->mail);
    case OBSERVED_MAIL:
        return seen->peer.host ? A_MESSAGE : importance_of_order(seen);
    case OBSERVED_UNDELIVERED:
        return A_MESSAGE;
    default:
        return ABOUT_THE_POOL;
    }
}

static void narrate_order(const struct scene *scene)
{
    const struct observation *seen = scene->seen;
    const char *verb = MAIL_IS(seen->mail, boot)   ? "starts"
                       : MAIL_IS(seen->mail, stop) ? "stops"
                                                   : "reads its configuration again";
    if (seen->daemon == DAEMON_MASTER) {
        text_format(scene->out, "%s %s", scene->host, verb);
    } else {
        text_format(scene->out, "The %s on %s %s", daemon_name(seen->daemon), scene->host, verb);
    }
}

static void narrate_mail(const struct scene *scene)
{
    const struct observation *seen = scene->seen;
    const char *own = string_format("%s on %s", daemon_name(seen->daemon), scene->host);
    const char *peer = string_format("%s on %s", daemon_name(seen->peer.daemon), seen->peer.host);
    if (seen->kind == OBSERVED_MAIL) {
        text_format(scene->out, "The %s sends the %s ", peer, own);
    } else {
        text_format(scene->out, "The %s fails to send the %s ", own, peer);
    }
    describe_mail(scene);
}

void narrate(const struct scenario *scenario, const struct observation *seen, struct text *out)
{
    struct scene scene = {scenario, seen, seen->kind < OBSERVED_CRASH ? seen->mail->body : NULL,
                          scenario->hosts.items[seen->host].name, out};
    if (seen->kind == OBSERVED_RECORD) {
        narrate_record(&scene);
    } else if (seen->kind == OBSERVED_CRASH) {
        text_format(out, "%s crashes", scene.host);
    } else if (seen->realms) {
        text_format(out, "The link between %s and %s is %s",
                    scenario->realms.items[seen->realms[0]],
                    scenario->realms.items[seen->realms[1]],
                    seen->kind == OBSERVED_PARTITION ? "cut" : "healed");
    } else if (seen->peer.host) {
        narrate_mail(&scene);
    } else {
        narrate_order(&scene);
    }
    text_append(out, ".");
}
