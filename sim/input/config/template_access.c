/* ROLE and SECURITY: which daemons a host runs, and who may talk to them. */
#include "sim/input/config/template.h"

static const struct effect MANAGER[] = {{APPEND, "DAEMON_LIST", "COLLECTOR NEGOTIATOR"}, {0}};
static const struct effect EXECUTE[] = {{APPEND, "DAEMON_LIST", "STARTD"}, {0}};
static const struct effect SUBMIT[] = {{APPEND, "DAEMON_LIST", "SCHEDD"}, {0}};

static const struct effect AUTHENTICATED[] = {
    {SET, "SEC_DEFAULT_AUTHENTICATION", "required"},
    {SET, "SEC_DEFAULT_INTEGRITY", "required"},
    {0},
};

static const struct effect ENCRYPTED[] = {{SET, "SEC_DEFAULT_ENCRYPTION", "required"}, {0}};

static const struct effect BY_HOST[] = {
    {SET, "ALLOW_ADMINISTRATOR", "$(CONDOR_HOST)"},
    {SET, "ALLOW_DAEMON", "$(FULL_HOSTNAME) $(IPV4_ADDRESS) $(IPV6_ADDRESS)"},
    {SET, "ALLOW_NEGOTIATOR", "$(CONDOR_HOST)"},
    {SET, "ALLOW_NEGOTIATOR_SCHEDD", "$(ALLOW_NEGOTIATOR) $(FLOCK_NEGOTIATOR_HOSTS)"},
    {SET, "ALLOW_READ", "*"},
    {SET, "ALLOW_READ_COLLECTOR", "$(ALLOW_READ) $(FLOCK_FROM)"},
    {SET, "ALLOW_READ_STARTD", "$(ALLOW_READ) $(FLOCK_FROM)"},
    {SET, "ALLOW_WRITE", "$(FULL_HOSTNAME) $(IPV4_ADDRESS) $(IPV6_ADDRESS)"},
    {SET, "ALLOW_WRITE_COLLECTOR", "$(ALLOW_WRITE) $(FLOCK_FROM)"},
    {SET, "ALLOW_WRITE_STARTD", "$(ALLOW_WRITE) $(FLOCK_FROM)"},
    {SET, "LEGACY_ALLOW_SEMANTICS", "TRUE"},
    {0},
};

/* Anyone may read and write; `account` and the pool password's identity act as daemons. */
static void trust(struct template_use *use, const char *account, const char *password,
                  const char *administrators)
{
    take_effects(use, AUTHENTICATED);
    take_effects(use, ENCRYPTED);
    take_effects(use, EFFECTS({SET, "ALLOW_READ", "*"}, {SET, "ALLOW_WRITE", "*"},
                              {SET, "SEC_READ_AUTHENTICATION", "OPTIONAL"}));
    template_use_set(use, "ALLOW_ADMINISTRATOR",
                     string_format("%s@* %s %s", account, password, administrators));
    template_use_set(use, "ALLOW_DAEMON", string_format("%s@*  %s", account, password));
    template_use_set(use, "ALLOW_NEGOTIATOR", string_format("%s@* %s", account, password));
}

static void trust_as_version_24(struct template_use *use, const char *account,
                                const char *administrators)
{
    trust(use, account, "condor@password", administrators);
    take_effects(use, EFFECTS({SET, "SECURITY_MODEL", "24.0"},
                              {SET, "SEC_CLIENT_AUTHENTICATION", "OPTIONAL"}));
}

/* The arguments are the daemons' account, and then the administrators. */
#define ACCOUNT "$(1:condor)"

static const char *named_administrators(struct template_use *use)
{
    return template_use_argument_count(use) > 1 ? template_use_fill(use, "$(2) $(3+)") : "root@*";
}

static void recommend_version_24(struct template_use *use)
{
    trust_as_version_24(use, template_use_fill(use, ACCOUNT), named_administrators(use));
}

static void recommend_version_9(struct template_use *use)
{
    trust(use, template_use_fill(use, ACCOUNT), "condor_pool@*", named_administrators(use));
    take_effects(use,
                 EFFECTS({SET, "SECURITY_MODEL", "9.0"}, {SET, "SEC_READ_ENCRYPTION", "OPTIONAL"},
                         {SET, "SEC_READ_INTEGRITY", "OPTIONAL"}));
}

static void trust_by_user(struct template_use *use)
{
    template_use_set(use, "authuser", "condor");
    trust_as_version_24(use, "$(authuser)", "root@*");
}

static void trust_by_token(struct template_use *use)
{
    static const char METHODS[] = "$(SEC_DEFAULT_AUTHENTICATION_METHODS),ANONYMOUS";
    trust_as_version_24(use, "condor", "root@*");
    template_use_set(use, "SEC_CLIENT_AUTHENTICATION_METHODS", METHODS);
    template_use_set(use, "SEC_READ_AUTHENTICATION_METHODS", METHODS);
    template_use_set(use, "TRUST_DOMAIN", "$(CONDOR_HOST)");
}

const struct template_rule role_rules[] = {
    {"CentralManager", .effects = {MANAGER}},
    {"Execute", .effects = {EXECUTE}},
    {"Submit", .effects = {SUBMIT}},
    {"Personal", .effects = {EFFECTS(
                     {SET, "COLLECTOR_HOST", "$(CONDOR_HOST):0"}, {SET, "CONDOR_HOST", "127.0.0.1"},
                     {SET, "DAEMON_LIST", "MASTER COLLECTOR NEGOTIATOR STARTD SCHEDD"},
                     {SET, "RunBenchmarks", "0"})}},
    {"get_htcondor_central_manager", {MANAGER}, .compute = trust_by_token},
    {"get_htcondor_execute", {EXECUTE}, .compute = trust_by_token},
    {"get_htcondor_submit", {SUBMIT}, .compute = trust_by_token},
    {0},
};

const struct template_rule security_rules[] = {
    {"Host_Based", .effects = {BY_HOST}},
    {"User_Based", .compute = trust_by_user},
    {"With_Authentication", .effects = {AUTHENTICATED}},
    {"Strong", .effects = {AUTHENTICATED, ENCRYPTED}},
    {"FIPS",
     .effects = {AUTHENTICATED, ENCRYPTED,
                 EFFECTS({SET, "FIPS", "True"}, {SET, "SEC_DEFAULT_CRYPTO_METHODS", "AES,3DES"})}},
    {"recommended", .compute = recommend_version_24},
    {"recommended_v24_0", .compute = recommend_version_24},
    {"recommended_v9_0", .compute = recommend_version_9},
    {"get_htcondor_idtokens", .compute = trust_by_token},
    {0},
};
