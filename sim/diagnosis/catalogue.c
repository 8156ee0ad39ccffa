/* What is said of each cause, whatever the run. */
#include "sim/diagnosis/cause.h"

#define MATCHES_IN_LOG "grep -c 'Successfully matched' $(condor_config_val NEGOTIATOR_LOG)"
#define REQUIREMENTS_OF_JOB "condor_q -af:r Requirements JOB"
#define DEFRAG_LOG "grep 'Doing nothing' $(condor_config_val DEFRAG_LOG)"
#define PREEMPTIONS_IN_LOG "grep Preempting $(condor_config_val NEGOTIATOR_LOG)"

static const struct {
    const char *name;
    const char *plain_words;
    struct confirmation confirmations[4];
} CAUSES[CAUSE_COUNT] = {
    [CAUSE_HOME_POOL_FIRST] =
        {"home-pool-first",
         "The machines are in separate pools, and HTCondor never compares Rank across pools: a job "
         "is offered to its own pool first, and goes to another only if none there takes it.",
         {{"condor_config_val FLOCK_TO",
           "on the submit host names other pools; in one pool it would not"},
          {"condor_status -compact",
           "lists only the home pool's machines; in one pool it would list all"},
          {"condor_q -run -af:j RemoteHost RemotePool",
           "shows a RemotePool for each job that flocked"}}},
    [CAUSE_CLAIM_REUSE] =
        {"claim-reuse",
         "When a job ends, the submit host keeps its slot and starts the next job there without "
         "asking the central manager, so Rank is never looked at.",
         {{"condor_config_val -startd -v CLAIM_WORKLIFE",
           "on a machine says for how long a claim takes new jobs"},
          {"condor_status -claimed -af Name TotalClaimRunTime TotalJobRunTime",
           "shows claims older than their jobs"}}},
    [CAUSE_PRE_JOB_RANK] =
        {"pre-job-rank",
         "The central manager sorts machines by its own NEGOTIATOR_PRE_JOB_RANK first, and a job's "
         "Rank only breaks the ties of that.",
         {{"condor_config_val -negotiator -v NEGOTIATOR_PRE_JOB_RANK",
           "prints the first sort key and where it is set"},
          {"condor_status -af Name Cpus Memory",
           "shows the free cores and memory that the default key sorts by"}}},
    [CAUSE_LEFTOVER_RACE] =
        {"leftover-race",
         "The central manager uses Rank to place only one job on each machine; the submit host "
         "then "
         "fills the rest of those machines by itself, without Rank, and whichever answer soonest "
         "get "
         "the most jobs.",
         {{"condor_status -compact",
           "lists the better machines too; had they been in a flocked pool it would not"},
          {"condor_q -run -af:j RemoteHost RemotePool", "shows no RemotePool, so no job flocked"},
          {MATCHES_IN_LOG, "on the manager rises by one for each machine, not for each job"}}},
    [CAUSE_NOT_OFFERED] =
        {"not-offered",
         "The better machines were free, but the central manager did not weigh them as they were: "
         "it "
         "goes by the ads that have reached it, by its own constraints, and by each user's fair "
         "share.",
         {{"condor_q -better-analyze JOB",
           "counts the slots that the collector has and that match"},
          {"condor_userprio -allusers", "shows each user's priority and what they hold"}}},
    [CAUSE_ONE_MATCH_PER_MACHINE] =
        {"one-match-per-machine",
         "The central manager gives out each machine only once in a cycle, however many cores it "
         "has "
         "free, so a batch goes on down the list to machines that it ranks lower.",
         {{MATCHES_IN_LOG, "on the manager rises by one for each machine in a cycle"},
          {"condor_config_val -negotiator NEGOTIATOR_DEPTH_FIRST", "is false"}}},
    [CAUSE_PADDED_STRING] =
        {"padded-string",
         "The job compares an attribute with a string that has blanks inside its quotes, and those "
         "blanks count, so the string equals no machine's value.",
         {{"condor_q -af:r Rank Requirements JOB", "shows the blanks inside the quotes"},
          {"condor_status -af:r Name ATTRIBUTE", "shows what the machines really advertise"}}},
    [CAUSE_SUBMIT_HOST_PLATFORM] =
        {"submit-host-platform",
         "Unless a job's requirements name OpSys and Arch, submitting adds those of the submit "
         "host, "
         "which rules out machines of any other platform before Rank is looked at.",
         {{REQUIREMENTS_OF_JOB, "shows the clauses on OpSys and Arch that nobody wrote"},
          {"condor_status -af Machine OpSys Arch", "shows which machines they rule out"}}},
    [CAUSE_SUBMIT_HOST_FILESYSTEM] =
        {"submit-host-filesystem",
         "A job that does not transfer its files can run only where the submit host's file system "
         "is "
         "shared, which rules out the other machines before Rank is looked at.",
         {{REQUIREMENTS_OF_JOB, "shows the clause on FileSystemDomain that nobody wrote"},
          {"condor_status -af Machine FileSystemDomain", "shows which machines it rules out"}}},
    [CAUSE_OFFLINE_RANKED_FIRST] =
        {"offline-ranked-first",
         "The central manager matches jobs to sleeping machines ahead of ones that are up, because "
         "by "
         "default being offline counts only in its last sort key, and the first prefers the "
         "smallest "
         "machine.",
         {{"condor_status -offline -af Name Cpus Memory MachineLastMatchTime",
           "shows the sleepers being matched"},
          {"condor_config_val -negotiator -v NEGOTIATOR_PRE_JOB_RANK", "has no term for Offline"}}},
    [CAUSE_DEFRAG_RATE_ROUNDS_TO_ZERO] = {"defrag-rate-rounds-to-zero",
                                          "Defrag divides its hourly rate among its polls and "
                                          "rounds down, so most polls may drain no "
                                          "machine at all.",
                                          {{DEFRAG_LOG, "says that the number to drain is 0"}}},
    [CAUSE_DEFRAG_SMALL_MACHINES_COUNT] =
        {"defrag-small-machines-count",
         "Defrag counts every idle machine as whole, even one too small for the waiting job, and "
         "it "
         "drains nothing while that count is at DEFRAG_MAX_WHOLE_MACHINES.",
         {{DEFRAG_LOG, "names DEFRAG_MAX_WHOLE_MACHINES"},
          {"condor_status -constraint 'PartitionableSlot && Cpus == TotalSlotCpus' -af Name Cpus",
           "lists the machines that count as whole by default"}}},
    [CAUSE_EVICTED_BY_PRIORITY] =
        {"evicted-by-priority",
         "The central manager gave running jobs' slots to other users, as PREEMPTION_REQUIREMENTS "
         "allows it to.",
         {{PREEMPTIONS_IN_LOG, "names both users and their priorities"},
          {"condor_config_val -negotiator -v PREEMPTION_REQUIREMENTS", "prints the rule"}}},
    [CAUSE_EVICTED_BY_MACHINE_RANK] =
        {"evicted-by-machine-rank",
         "Machines dropped running jobs for ones that they rank higher, which neither user "
         "priorities nor PREEMPTION_REQUIREMENTS can prevent.",
         {{PREEMPTIONS_IN_LOG, "shows a higher startd rank for the newcomer"},
          {"condor_status -af:r Name Rank CurrentRank", "shows what each machine prefers"}}},
    [CAUSE_EVICTED_BY_DRAIN] =
        {"evicted-by-drain",
         "Defrag drained machines to make them whole, and a drain evicts every job that has no "
         "retirement time left.",
         {{"grep draining $(condor_config_val DEFRAG_LOG)", "names each machine that was drained"},
          {"condor_status -constraint Draining -af Name DrainReason", "lists those draining now"}}},
    [CAUSE_EVICTED_BY_MACHINE_POLICY] =
        {"evicted-by-machine-policy",
         "Machines evicted running jobs because their own PREEMPT expression became true.",
         {{"grep PREEMPT $(condor_config_val STARTD_LOG)",
           "on the machine shows when it became true"},
          {"condor_config_val -startd -v PREEMPT", "prints the rule"}}},
    [CAUSE_MACHINES_BUSY] = {"machines-busy",
                             "Rank only sorts the machines that are free, and the better ones were "
                             "taken by other jobs; "
                             "only Requirements makes a job wait for them.",
                             {{"condor_status -compact",
                               "shows no free cores on the better machines"}}},
};

const char *cause_name(enum cause_code code)
{
    return CAUSES[code].name;
}

const char *cause_in_plain_words(enum cause_code code)
{
    return CAUSES[code].plain_words;
}

const struct confirmation *cause_confirmations(enum cause_code code)
{
    return CAUSES[code].confirmations;
}
