/* The clauses that submitting adds. The expected values are condor_submit 25.7.2's. */
#include "jobs.h"

/* Each leaves only the clauses of one kind to be added. */
#define NO_RESOURCES "request_memory = 1\nrequest_disk = 0\n"
#define ONLY_PLATFORM "requirements = HasFileTransfer\n" NO_RESOURCES
#define ONLY_TRANSFER "requirements = Arch && OpSys\n" NO_RESOURCES
#define ONLY_EXTRAS "requirements = Arch && OpSys && HasFileTransfer\n" NO_RESOURCES

static void platform_follows_the_universe(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {ONLY_PLATFORM "\nqueue", "Requirements",
         "(HasFileTransfer) && (TARGET.Arch == \"aarch64\") && (TARGET.OpSys == \"WINDOWS\")",
         "OPSYS = WINDOWS\nARCH = aarch64"},
        {ONLY_PLATFORM "container_image = x.sif\nqueue", "Requirements",
         "(HasFileTransfer) && (TARGET.Arch == \"X86_64\") && TARGET.HasContainer && TARGET.HasSIF",
         NULL},
        {ONLY_PLATFORM "docker_image = debian\nqueue", "Requirements",
         "(HasFileTransfer) && (TARGET.Arch == \"X86_64\") && TARGET.HasContainer && "
         "TARGET.HasDockerURL",
         NULL},
        {ONLY_PLATFORM
         "universe = docker\ndocker_image = debian\ndocker_network_type = mine\nqueue",
         "Requirements",
         "(HasFileTransfer) && (TARGET.Arch == \"X86_64\") && TARGET.HasDocker && "
         "StringListMember(My.DockerNetworkType,TARGET.DockerNetworks)",
         NULL},
        {ONLY_PLATFORM "universe = java\narguments = Main\nqueue", "Requirements",
         "(HasFileTransfer) && TARGET.HasJava", NULL},
        {"universe = grid\ngrid_resource = batch slurm\nqueue", "Requirements", "true", NULL},
        {ONLY_PLATFORM "universe = vm\nvm_type = kvm\nvm_memory = 1G\nvm_disk = d:vda:w\nqueue",
         "Requirements",
         "(HasFileTransfer) && (TARGET.Arch == \"X86_64\") && (TARGET.HasVM =?= true) && "
         "(TARGET.VM_Type == MY.JobVMType) && (TARGET.VM_AvailNum > 0) && (TARGET.TotalMemory >= "
         "MY.JobVMMemory) && (TARGET.VM_Memory >= MY.JobVMMemory)",
         NULL},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

static void resources_add_clauses(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {ONLY_EXTRAS "request_zip = 1\nrequest_os = \"el.*\"\nrequest_none = 0\nqueue",
         "Requirements",
         "(Arch && OpSys && HasFileTransfer) && regexp(Requestos,TARGET.os) && (TARGET.zip >= "
         "Requestzip)",
         NULL},
        {ONLY_EXTRAS "request_fpga = 1\n+RequireFpga = Size > 1\nqueue", "Requirements",
         "(Arch && OpSys && HasFileTransfer) && (countMatches(MY.Requirefpga,TARGET.Availablefpga) "
         ">= Requestfpga)",
         NULL},
        {ONLY_EXTRAS "request_disk = undefined\nqueue", "Requirements",
         "(Arch && OpSys && HasFileTransfer) && (TARGET.Disk >= DiskUsage)", NULL},
        {ONLY_EXTRAS "request_gpus = ProcId % 2\nqueue 3", "Requirements",
         "(Arch && OpSys && HasFileTransfer);(Arch && OpSys && HasFileTransfer) && (TARGET.GPUs >= "
         "RequestGPUs);(Arch && OpSys && HasFileTransfer)",
         NULL},
        {ONLY_EXTRAS "+RequestCpus = $(Process)\nqueue 3", "Requirements",
         "(Arch && OpSys && HasFileTransfer);(Arch && OpSys && HasFileTransfer);(Arch && OpSys && "
         "HasFileTransfer) && (TARGET.Cpus >= RequestCpus)",
         NULL},
        {ONLY_EXTRAS "request_fpga = 1\nrequest_gpus = 1\nqueue", "Requirements",
         "(Arch && OpSys && HasFileTransfer) && (TARGET.GPUs >= RequestGPUs)",
         "SUBMIT_GENERATE_CUSTOM_RESOURCE_REQUIREMENTS = false"},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

static void transfer_adds_a_clause(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {ONLY_TRANSFER "should_transfer_files = NO\nqueue", "Requirements",
         "(Arch && OpSys) && (TARGET.FileSystemDomain == MY.FileSystemDomain)", NULL},
        {ONLY_TRANSFER "transfer_input_files = osdf:///a, box+https://b, c\nqueue", "Requirements",
         "(Arch && OpSys) && ((TARGET.FileSystemDomain == MY.FileSystemDomain) || "
         "(TARGET.HasFileTransfer && "
         "stringListIMember(\"https\",TARGET.HasFileTransferPluginMethods) && "
         "stringListIMember(\"osdf\",TARGET.HasFileTransferPluginMethods)))",
         NULL},
        {ONLY_TRANSFER "should_transfer_files = YES\ntransfer_plugins = "
                       "osdf=p\ntransfer_input_files = osdf:///a\nqueue",
         "Requirements", "(Arch && OpSys) && (TARGET.HasJobTransferPlugins)", NULL},
        {ONLY_TRANSFER "should_transfer_files = YES\nwhen_to_transfer_output = "
                       "ON_SUCCESS\nencrypt_input_files = a\nqueue",
         "Requirements",
         "(Arch && OpSys) && (TARGET.HasFileTransfer && TARGET.HasPerFileEncryption && "
         "versioncmp(split(TARGET.CondorVersion)[1],\"8.9.7\") >= 0)",
         NULL},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

static void features_add_clauses(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {ONLY_EXTRAS "deferral_time = 100\nqueue", "Requirements",
         "(Arch && OpSys && HasFileTransfer) && TARGET.HasJobDeferral && (((time() + "
         "ScheddInterval) >= (DeferralTime - DeferralPrepTime)) && (time() < (DeferralTime + "
         "DeferralWindow)))",
         NULL},
        {ONLY_EXTRAS "checkpoint_exit_code = 85\nqueue", "Requirements",
         "(Arch && OpSys && HasFileTransfer) && TARGET.HasSelfCheckpointTransfers", NULL},
        {ONLY_EXTRAS "cuda_version = 12.4\nqueue", "Requirements",
         "(Arch && OpSys && HasFileTransfer) && CUDAVersion <= TARGET.CUDAMaxSupportedVersion",
         NULL},
        {ONLY_EXTRAS "encrypt_execute_directory = true\nqueue", "Requirements",
         "(Arch && OpSys && HasFileTransfer) && TARGET.HasEncryptExecuteDirectory", NULL},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(platform_follows_the_universe),
        cmocka_unit_test(resources_add_clauses),
        cmocka_unit_test(transfer_adds_a_clause),
        cmocka_unit_test(features_add_clauses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
