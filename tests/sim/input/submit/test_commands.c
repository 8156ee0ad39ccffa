/* Commands and knobs to attributes. The expected values are condor_submit 25.7.2's. */
#include "jobs.h"

static void sizes_take_units(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {"request_memory = 1.5 gb\nqueue", "RequestMemory", "1536", NULL},
        {"request_memory = 1025K\nqueue", "RequestMemory", "2", NULL},
        {"request_memory = 1T\nqueue", "RequestMemory", "1048576", NULL},
        {"request_memory = 1.2345G\nqueue", "RequestMemory", "1264", NULL},
        {"request_memory = 2G, 4G\nqueue", "RequestMemory", "2048", NULL},
        {"request_memory = 2 * 1024\nqueue", "RequestMemory", "2 * 1024", NULL},
        {"request_disk = 1.5M\nqueue", "RequestDisk", "1536", NULL},
        {"queue", "RequestMemory", "2048", "JOB_DEFAULT_REQUESTMEMORY = 2G"},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

static void gpu_properties_are_joined(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {"request_gpus = 1\ngpus_minimum_runtime = 11.2\nqueue", "GPUsMinRuntime", "11020", NULL},
        {"request_gpus = 1\ngpus_minimum_runtime = 12\nqueue", "GPUsMinRuntime", "12000", NULL},
        {"request_gpus = 1\ngpus_minimum_runtime = 11020\nqueue", "GPUsMinRuntime", "11020", NULL},
        {"request_gpus = 1\ngpus_minimum_capability = 7\ngpus_minimum_memory = 4G\nqueue",
         "RequireGPUs", "Capability >= GPUsMinCapability && GlobalMemoryMb >= GPUsMinMemory", NULL},
        {"request_gpus = 1\nrequire_gpus = A || B\ngpus_minimum_capability = "
         "7\ngpus_minimum_memory = 4G\nqueue",
         "RequireGPUs",
         "(A || B) && Capability >= GPUsMinCapability && GlobalMemoryMb >= GPUsMinMemory", NULL},
        {"request_gpus = 1\nrequire_gpus = Capability < 9\ngpus_minimum_capability = "
         "7\ngpus_minimum_memory = 4G\nqueue",
         "RequireGPUs", "Capability < 9 && GlobalMemoryMb >= GPUsMinMemory", NULL},
        {"gpus_minimum_memory = 4G\nqueue", "RequireGPUs", "-", NULL},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

static void rank_and_accounts_follow_the_knobs(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {"preferences = Mips\nqueue", "Rank", "(Mips) + (1)", "APPEND_RANK = 1"},
        {"universe = local\nqueue", "Rank", "1", "DEFAULT_RANK = 1\nDEFAULT_RANK_VANILLA = 2"},
        {"prio = 1\npriority = 2.9\nqueue", "JobPrio", "2", NULL},
        {"accounting_group_user = bo\nqueue", "AccountingGroup", "\"bo\"", NULL},
        {"nice_user = true\nqueue", "MaxJobRetirementTime", "0", NULL},
        {"nice_user = true\naccounting_group = g\naccounting_group_user = bo\nqueue",
         "AccountingGroup", "\"g.bo\"", NULL},
        {"concurrency_limits = Z, a.B:2\nqueue", "ConcurrencyLimits", "\"a.b:2,z\"", NULL},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

static void custom_attributes_win(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {"priority = $(Process)\n+JobPrio = 7\nqueue 2", "JobPrio", "7;7", NULL},
        {"request_memory = 5\nqueue", "RequestMemory", "5",
         "RequestMemory = 9\nSUBMIT_ATTRS = RequestMemory"},
        {"priority = $(Process)\nqueue 2", "JobPrio", "9;9",
         "JobPrio = 9\nSUBMIT_ATTRS = +JobPrio"},
        {"+V = \"$(JobId) $(ARCH)\"\nqueue 2", "V", "\"1.0 X86_64\";\"1.1 X86_64\"", NULL},
        {"own = 2\nuse template : Big\nqueue", "RequestCpus", "4 * 2",
         "N = 4\nSUBMIT_TEMPLATE_NAMES = Big\nSUBMIT_TEMPLATE_Big = request_cpus = $(N) * $(own)"},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

static void policies_reach_the_ad(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {"hold = true\nqueue", "HoldReasonCode", "15", NULL},
        {"keep_claim_idle = 20\nqueue", "KeepClaimIdle", "20", NULL},
        {"queue", "JobLeaseDuration", "2400", NULL},
        {"job_lease_duration = 5\nqueue", "JobLeaseDuration", "20", NULL},
        {"periodic_remove = NumJobStarts>3\nqueue", "PeriodicRemove", "NumJobStarts > 3", NULL},
        {"max_retries = 3\nretry_until = 9\nqueue", "OnExitRemove",
         "NumJobCompletions > JobMaxRetries || ExitCode =?= 0 || ExitCode =?= 9", NULL},
        {"retry_until = A ? B : C\nqueue", "OnExitRemove",
         "NumJobCompletions > JobMaxRetries || ExitCode =?= 0 || (A ? B : C)", NULL},
        {"success_exit_code = 2\nqueue", "JobMaxRetries", "2", NULL},
        {"notification = Error\nqueue", "JobNotification", "3", NULL},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

static void files_and_arguments_reach_the_ad(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {"should_transfer_files = true\nqueue", "FileSystemDomain", "-", NULL},
        {"should_transfer_files = never\nqueue", "FileSystemDomain", "\"submit.example\"", NULL},
        {"when_to_transfer_output = ON_EXIT_OR_EVICT\nqueue", "ShouldTransferFiles", "\"YES\"",
         NULL},
        {"transfer_input_files = a, b,\ncontainer_image = in/x.sif\nqueue", "TransferInput",
         "\"a,b,in/x.sif\"", NULL},
        {"container_image = in/x.sif\nqueue", "ContainerImage", "\"x.sif\"", NULL},
        {"container_image = /cvmfs/x\nqueue", "TransferInput", "-", NULL},
        {"arguments = a   b\nqueue", "Args", "\"a b\"", NULL},
        {"arguments = \"a \"\"b\"\"\"\nqueue", "Arguments", "\"a \\\"b\\\"\"", NULL},
        {"output = o.$(Process)\nqueue 2", "Out", "\"o.0\";\"o.1\"", NULL},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_take_units),
        cmocka_unit_test(gpu_properties_are_joined),
        cmocka_unit_test(rank_and_accounts_follow_the_knobs),
        cmocka_unit_test(custom_attributes_win),
        cmocka_unit_test(policies_reach_the_ad),
        cmocka_unit_test(files_and_arguments_reach_the_ad),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
