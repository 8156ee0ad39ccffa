/* Commands that each give one attribute. The attribute's name also works as the command's. */
#include "sim/input/submit/steps.h"

#include <strings.h>

enum conversion {
    AS_EXPRESSION,
    AS_STRING,
    AS_UNQUOTED, /* A string that may be written in double quotes. */
    AS_BOOLEAN,
    AS_INTEGER,
    AS_COUNT, /* An integer from 0 up. */
};

struct plain_command {
    const char *command;
    const char *attribute;
    enum conversion conversion;
};

/* Of two commands for one attribute, the later wins. */
static const struct plain_command PLAIN_COMMANDS[] = {
    {"keep_claim_idle", "KeepClaimIdle", AS_EXPRESSION},
    {"next_job_start_delay", "NextJobStartDelay", AS_EXPRESSION},
    {"job_lease_duration", "JobLeaseDuration", AS_EXPRESSION},
    {"max_job_retirement_time", "MaxJobRetirementTime", AS_EXPRESSION},
    {"job_max_vacate_time", "JobMaxVacateTime", AS_EXPRESSION},
    {"want_graceful_removal", "WantGracefulRemoval", AS_EXPRESSION},
    {"allowed_job_duration", "AllowedJobDuration", AS_EXPRESSION},
    {"allowed_execute_duration", "AllowedExecuteDuration", AS_EXPRESSION},
    {"periodic_hold", "PeriodicHold", AS_EXPRESSION},
    {"periodic_hold_reason", "PeriodicHoldReason", AS_EXPRESSION},
    {"periodic_hold_subcode", "PeriodicHoldSubCode", AS_EXPRESSION},
    {"periodic_release", "PeriodicRelease", AS_EXPRESSION},
    {"periodic_remove", "PeriodicRemove", AS_EXPRESSION},
    {"periodic_vacate", "PeriodicVacate", AS_EXPRESSION},
    {"on_exit_hold", "OnExitHold", AS_EXPRESSION},
    {"on_exit_hold_reason", "OnExitHoldReason", AS_EXPRESSION},
    {"on_exit_hold_subcode", "OnExitHoldSubCode", AS_EXPRESSION},
    {"leave_in_queue", "LeaveJobInQueue", AS_EXPRESSION},
    {"max_materialize", "JobMaterializeLimit", AS_INTEGER},
    {"materialize_max_idle", "JobMaterializeMaxIdle", AS_INTEGER},
    {"max_idle", "JobMaterializeMaxIdle", AS_INTEGER},
    {"noop_job", "IsNoopJob", AS_EXPRESSION},
    {"noop_job_exit_code", "NoopJobExitCode", AS_EXPRESSION},
    {"noop_job_exit_signal", "NoopJobExitSignal", AS_EXPRESSION},
    {"skip_if_dataflow", "SkipIfDataflow", AS_BOOLEAN},
    {"cron_minute", "CronMinute", AS_STRING},
    {"cron_hour", "CronHour", AS_STRING},
    {"cron_day_of_month", "CronDayOfMonth", AS_STRING},
    {"cron_month", "CronMonth", AS_STRING},
    {"cron_day_of_week", "CronDayOfWeek", AS_STRING},
    {"match_list_length", "LastMatchListLength", AS_INTEGER},
    {"job_machine_attrs", "JobMachineAttrs", AS_STRING},
    {"job_machine_attrs_history_length", "JobMachineAttrsHistoryLength", AS_COUNT},
    {"job_ad_information_attrs", "JobAdInformationAttrs", AS_STRING},
    {"project_name", "ProjectName", AS_STRING},
    {"jobset", "JobSetName", AS_UNQUOTED},
    {"cuda_version", "CUDAVersion", AS_STRING},
    {"docker_network_type", "DockerNetworkType", AS_STRING},
    {"docker_pull_policy", "DockerPullPolicy", AS_STRING},
    {"docker_override_entrypoint", "DockerOverrideEntrypoint", AS_BOOLEAN},
    {"container_target_dir", "ContainerTargetDir", AS_UNQUOTED},
    {"container_service_names", "ContainerServiceNames", AS_STRING},
    {"transfer_container", "TransferContainer", AS_BOOLEAN},
    {"mount_under_scratch", "MountUnderScratch", AS_UNQUOTED},
    {"want_io_proxy", "WantIOProxy", AS_BOOLEAN},
    {"want_job_networking", "WantJobNetworking", AS_BOOLEAN},
    {"transfer_plugins", "TransferPlugins", AS_STRING},
    {"transfer_output_remaps", "TransferOutputRemaps", AS_UNQUOTED},
    {"transfer_checkpoint_files", "TransferCheckpoint", AS_STRING},
    {"preserve_relative_paths", "PreserveRelativePaths", AS_BOOLEAN},
    {"output_destination", "OutputDestination", AS_STRING},
    {"output_directory", "OutputDirectory", AS_STRING},
    {"max_transfer_input_mb", "MaxTransferInputMB", AS_EXPRESSION},
    {"max_transfer_output_mb", "MaxTransferOutputMB", AS_EXPRESSION},
    {"checkpoint_exit_code", "SuccessCheckpointExitCode", AS_INTEGER},
    {"checkpoint_destination", "CheckpointDestination", AS_STRING},
    {"encrypt_execute_directory", "EncryptExecuteDirectory", AS_BOOLEAN},
    {"encrypt_input_files", "EncryptInputFiles", AS_STRING},
    {"encrypt_output_files", "EncryptOutputFiles", AS_STRING},
    {"dont_encrypt_input_files", "DontEncryptInputFiles", AS_STRING},
    {"dont_encrypt_output_files", "DontEncryptOutputFiles", AS_STRING},
    {"aws_access_key_id_file", "EC2AccessKeyId", AS_STRING},
    {"aws_secret_access_key_file", "EC2SecretAccessKey", AS_STRING},
    {"s3_access_key_id_file", "EC2AccessKeyId", AS_STRING},
    {"s3_secret_access_key_file", "EC2SecretAccessKey", AS_STRING},
    {"gs_access_key_id_file", "EC2AccessKeyId", AS_STRING},
    {"gs_secret_access_key_file", "EC2SecretAccessKey", AS_STRING},
    {"tool_daemon_cmd", "ToolDaemonCmd", AS_STRING},
    {"jar_files", "JarFiles", AS_STRING},
    {"x509userproxy", "x509userproxy", AS_STRING},
    {"run_as_owner", "RunAsOwner", AS_BOOLEAN},
    {"load_profile", "LoadProfile", AS_BOOLEAN},
    {"primary_unix_group", "PrimaryUnixGroup", AS_STRING},
    {"stack_size", "StackSize", AS_EXPRESSION},
    {"core_size", "CoreSize", AS_INTEGER},
    {"kill_sig_timeout", "KillSigTimeout", AS_INTEGER},
    {"notify_user", "NotifyUser", AS_STRING},
    {"log_xml", "UserLogUseXML", AS_BOOLEAN},
    {"dagman_job_id", "DAGManJobId", AS_COUNT},
    {"dag_node_name", "DAGNodeName", AS_STRING},
};

/* These often differ from job to job, and nothing else in submitting reads them. */
static const struct plain_command PLAIN_DETAILS[] = {
    {"prio", "JobPrio", AS_INTEGER},
    {"priority", "JobPrio", AS_INTEGER},
    {"log", "UserLog", AS_STRING},
    {"description", "JobDescription", AS_STRING},
    {"batch_name", "JobBatchName", AS_UNQUOTED},
    {"batch_id", "JobBatchId", AS_UNQUOTED},
};

/* By their number in JobNotification. */
static const char *const NOTIFICATIONS[] = {"never", "always", "complete", "error", "start"};

static struct value convert(struct draft *draft, struct setting setting, enum conversion conversion)
{
    switch (conversion) {
    case AS_UNQUOTED:
        return STRING_VALUE(copy_unquoted(&draft->scratch, setting.text));
    case AS_BOOLEAN:
        return BOOLEAN_VALUE(draft_boolean(draft, setting, false));
    case AS_INTEGER:
    case AS_COUNT:
        return INTEGER_VALUE(draft_integer(draft, setting, 0));
    default:
        return STRING_VALUE(setting.text);
    }
}

static void set_plain(struct draft *draft, const struct plain_command *plain)
{
    struct setting setting = draft_command(draft, plain->command, plain->attribute);
    if (plain->conversion == AS_EXPRESSION) {
        draft_set_expression(draft, plain->attribute, setting);
    } else if (setting.text) {
        struct value value = convert(draft, setting, plain->conversion);
        if (plain->conversion == AS_COUNT && value.integer < 0) {
            draft_fail(draft, setting, NULL, "%s cannot be negative", setting.name);
        }
        draft_set_from(draft, plain->attribute, value, setting);
    }
}

static void set_notification(struct draft *draft)
{
    struct setting when = setting_or(draft_command(draft, "notification", "JobNotification"),
                                     draft_knob(draft, "JOB_DEFAULT_NOTIFICATION"));
    for (size_t i = 0; i < COUNT_OF(NOTIFICATIONS); i++) {
        if (!when.text || strcasecmp(when.text, NOTIFICATIONS[i]) == 0) {
            draft_set(draft, "JobNotification", INTEGER_VALUE((int64_t)i));
            return;
        }
    }
    draft_fail(draft, when, "Use never, always, complete, error or start.", "%s cannot be `%s`",
               when.name, when.text);
}

void find_plain_commands(struct draft *draft)
{
    const struct macro_table *table = &draft->description->table;
    draft->plain_commands.count = 0;
    for (size_t i = 0; i < COUNT_OF(PLAIN_COMMANDS); i++) {
        if (macro_find(table, PLAIN_COMMANDS[i].command) ||
            macro_find(table, PLAIN_COMMANDS[i].attribute)) {
            ARRAY_PUSH(draft->plain_commands, &PLAIN_COMMANDS[i]);
        }
    }
}

void set_plain_commands(struct draft *draft)
{
    ARRAY_EACH (plain, draft->plain_commands) {
        set_plain(draft, *plain);
    }
    set_notification(draft);
}

void set_plain_details(struct draft *draft)
{
    for (size_t i = 0; i < COUNT_OF(PLAIN_DETAILS); i++) {
        set_plain(draft, &PLAIN_DETAILS[i]);
    }
}
