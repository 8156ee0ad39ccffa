/* The names of the attributes that HTCondor 25.7.2 gives slots and jobs, including those that only
 * a claimed slot, a job that has run, or the negotiator's own copy of an ad has. */
#include "sim/check/vocabulary.h"

#include <strings.h>

static const char *const SLOT_NAMES[] = {
    "Absent AcceptedWhileDraining AccountingGroup ActivationRequests Activity AddressV1 Arch",
    "AuthenticatedIdentity AuthenticationMethod AvgTransferInputMB AvgTransferOutputMB",
    "BackfillSlot BadputCausedByDraining BadputCausedByPreemption BrokenContextAds BrokenItemId",
    "BrokenSlotCpus BrokenSlotDisk BrokenSlotMemory CanHibernate Capability CgroupEnforced",
    "CheckpointPlatform ChildClaimIds ClaimEndTime ClaimId ClaimIdList ClaimRequests",
    "ClassAdLifetime CleanupCategoryCounts ClientMachine ClockDay ClockMin CloudImage",
    "CloudInstanceID CloudInterruptible CloudPlatform CloudProvider CloudRegion CloudVMType",
    "CloudZone ClusterId Cmd CODClaims COLLECTOR_HOST_STRING CompletionDate ConcurrencyLimits",
    "CondorLoadAvg CondorPlatform CondorScratchDir CondorVersion ConsoleIdle CpuBusy CpuBusyTime",
    "CpuCacheSize CpuFamily CpuIsBusy CpuModelNumber Cpus CPUsUsage CurrentRank CurrentTime",
    "DaemonCoreDutyCycle DaemonLastReconfigTime DaemonShutdown DaemonStartTime DedicatedScheduler",
    "DetectedCpus DetectedDisk DetectedMemory DeviceGPUsAverageUsage DeviceGPUsMemoryPeakUsage",
    "Disk DiskQuantum DiskUsage DockerCachedImageSizeMb DockerNetworks DockerOfflineReason",
    "DockerVersion DotNetVersions Draining DrainingDeadline DrainingRequestId DrainReason DSlotId",
    "DynamicSlot EnteredCurrentActivity EnteredCurrentState ErrorCode ErrorString ExecutableSize",
    "ExecuteVolume ExpectedMachineGracefulDrainingBadput",
    "ExpectedMachineGracefulDrainingCompletion ExpectedMachineQuickDrainingBadput",
    "ExpectedMachineQuickDrainingCompletion FetchWorkDelay FileSystemDomain GlobalJobId GPUs",
    "HardwareAddress has_avx has_avx2 has_avx512dnni has_avx512dq has_avx512f Has_sse4_1",
    "Has_sse4_2 has_ssse3 HasCommonFilesTransfer HasContainer HasDocker HasDockerURL",
    "HasEncryptExecuteDirectory HasFileTransfer HasFileTransferPluginMethods HasIOProxy HasJava",
    "HasJICLocalConfig HasJICLocalStdin HasJobDeferral HasJobNetworking HasJobTransferPlugins",
    "HasMPI HasOsUser HasPerFileEncryption HasReconnect HasRotationalScratch HasSandboxImage",
    "HasSelfCheckpointTransfers HasSIF HasSingularity HasSshd HasStartDaemonAd HasTDP",
    "HasTransferInputRemaps HasUserNamespaces HasVM HasWindowsRunAsOwner Hibernate",
    "HibernationLevel HibernationState HibernationSupportedStates HookKeyword ImageSize",
    "IsEnforcingDiskUsage IsLocalStartd IsOwner IsSplittable IsValidCheckpointPlatform IsWakeAble",
    "IsWakeEnabled IsWakeOnLanEnabled IsWakeOnLanSupported JavaMFlops JavaSpecificationVersion",
    "JavaVendor JavaVersion JobBusyTimeAvg JobBusyTimeCount JobBusyTimeMax JobBusyTimeMin",
    "JobDurationAvg JobDurationCount JobDurationMax JobDurationMin JobId JobLeaseDuration JobPid",
    "JobPreemptions JobPrio JobRankPreemptions JobStart JobStarts JobStatus JobUniverse",
    "JobUserPrioPreemptions JobVM_VCPUS KeyboardIdle KFlops LastBenchmark LastClaimState",
    "LastDrainStartTime LastDrainStopTime LastFetchWorkCompleted LastFetchWorkSpawned",
    "LastHeardFrom LastPeriodicCheckpoint LastSlotName LoadAvg LocalCredd LvmBackingStore",
    "LvmDetectedDisk LvmIsThinProvisioning LvmNonCondorDiskUsage LvmUsingLoopback Machine",
    "MachineLastMatchTime MachineMatchCount MachineMaxVacateTime MachineResources MaxClaimTime",
    "MaxJobRetirementTime Memory MemoryUsage Microarch Mips MonitorSelfAge MonitorSelfCPUUsage",
    "MonitorSelfImageSize MonitorSelfRegisteredSocketCount MonitorSelfResidentSetSize",
    "MonitorSelfSecuritySessions MonitorSelfTime MyAddress MyCurrentTime MyType Name",
    "NegotiatorName NewDSlotNotMatch NextFetchWorkDelay NiceUser NumClaims NumCODClaims",
    "NumDynamicSlots NumDynamicSlotsTime NumPids OCU OCUName Offline OfflineMatches",
    "OfflineUniverses OpSys OpSysAndVer OpSysLegacy OpSysLongName OpSysMajorVer OpSysName",
    "OpSysShortName OpSysVer Owner ParentSlotId PartitionableSlot PreemptingAccountingGroup",
    "PreemptingConcurrencyLimits PreemptingOwner PreemptingRank PreemptingUser PrivateNetworkName",
    "ProcId ProportionalSetSizeKb PslotRollupInformation PublicClaimId QDate Rank",
    "RemoteAutoregroup RemoteGroup RemoteGroupQuota RemoteGroupResourcesInUse RemoteHost",
    "RemoteNegotiatingGroup RemoteOwner RemoteProject RemoteScheddName RemoteUser RemoteUserFloor",
    "RemoteUserPrio RemoteUserResourcesInUse RemoteWallClockTime RequestCpus RequestDisk",
    "RequestID RequestMemory Requirements ResidentSetSize Result RetirementTimeRemaining",
    "RunningCODJob ScratchDirFileCount SingularityUserNamespaces SingularityVersion",
    "SlotBrokenCode SlotBrokenReason SlotID SlotType SlotTypeID SlotWeight SplitClaimId Start",
    "StartdIpAddr StarterAbilityList StarterExitStatus StarterIpAddr StarterPid State",
    "SubmitterAutoregroup SubmitterGroup SubmitterGroupQuota SubmitterGroupResourcesInUse",
    "SubmitterNegotiatingGroup SubmitterUserPrio SubmitterUserResourcesInUse SubmittorPrio",
    "SubnetMask Swap TargetType TimeToLive TotalClaimRunTime TotalClaimSuspendTime",
    "TotalCondorLoadAvg TotalCpus TotalDisk TotalJobRunTime TotalJobSuspendTime TotalLoadAvg",
    "TotalMachineDrainingBadput TotalMachineDrainingUnclaimedTime TotalMemory TotalSlotCpus",
    "TotalSlotDisk TotalSlotMemory TotalSlots TotalTimeBackfillBusy TotalTimeBackfillIdle",
    "TotalTimeBackfillKilling TotalTimeClaimedBusy TotalTimeClaimedIdle TotalTimeClaimedRetiring",
    "TotalTimeClaimedSuspended TotalTimeMatchedIdle TotalTimeOwnerIdle TotalTimePreemptingKilling",
    "TotalTimePreemptingVacating TotalTimeUnclaimedBenchmarking TotalTimeUnclaimedIdle",
    "TotalTransferInputMB TotalTransferOutputMB TotalVirtualMemory UidDomain Unhibernate",
    "UpdateSequenceNumber UpdatesHistory UpdatesLost UpdatesSequenced UpdatesTotal UtsnameMachine",
    "UtsnameNodename UtsnameRelease UtsnameSysname UtsnameVersion VacateReason VacateReasonCode",
    "VirtualMachineID VirtualMemory VM_All_Guest_IPs VM_All_Guest_Macs VM_AvailNum VM_Guest_IP",
    "VM_Guest_Mac VM_Guest_Mem VM_Memory VM_Networking VM_Type VMOfflineReason VMOfflineTime",
    "WakeOnLanEnabledFlags WakeOnLanSupportedFlags WantMatching WindowsBuildNumber",
    "WindowsMajorVersion WindowsMinorVersion WindowsProductType WindowsServicePackMajorVersion",
    "WindowsServicePackMinorVersion WithinResourceLimits",
};

static const char *const JOB_NAMES[] = {
    "Absent AccountingGroup AcctGroup AcctGroupUser ActivationDuration",
    "ActivationExecutionDuration ActivationSetupDuration ActivationTeardownDuration",
    "AllowedExecuteDuration AllowedJobDuration AllRemoteHosts ArcApplication ArcDataStaging",
    "ArcResources ArcRte Args Arguments AuthTokenGroups AuthTokenId AuthTokenIssuer",
    "AuthTokenScopes AuthTokenSubject AutoClusterAttrs AutoClusterId AzureAdminKey",
    "AzureAdminUsername AzureAuthFile AzureImage AzureLocation AzureSize BatchExtraSubmitArgs",
    "BatchProject BatchQueue BatchRuntime BlockReadKbytes BlockReads BlockWriteKbytes BlockWrites",
    "BytesRecvd BytesSent CheckpointDestination CloudLabelNames ClusterId Cmd CommittedSlotTime",
    "CommittedSuspensionTime CommittedTime CompletionDate ConcurrencyLimits CondorPlatform",
    "CondorVersion ContainerImage ContainerImageFullPath ContainerImageSource",
    "ContainerServiceNames ContainerTargetDir CpusProvisioned CpusUsage CronDayOfMonth",
    "CronDayOfWeek CronHour CronMinute CronMonth CUDAVersion CumulativeRemoteSysCpu",
    "CumulativeRemoteUserCpu CumulativeSlotTime CumulativeSuspensionTime CumulativeTransferTime",
    "CurrentHosts CurrentTime DAG_AdUpdateTime DAG_InRecovery DAG_JobsCompleted DAG_JobsHeld",
    "DAG_JobsIdle DAG_JobsRunning DAG_JobsSubmitted DAG_NodesDone DAG_NodesFailed DAG_NodesFutile",
    "DAG_NodesPostrun DAG_NodesPrerun DAG_NodesQueued DAG_NodesReady DAG_NodesTotal",
    "DAG_NodesUnready DAG_Status DAGLifetimeJob DAGMan_MaxIdle DAGMan_MaxJobs",
    "DAGMan_MaxPostScripts DAGMan_MaxPreScripts DAGManJobId DAGManNodeRetry DAGManNodesLog",
    "DAGManNodesMask DAGNodeName DAGParentNodeNames DeferralPrepTime DeferralTime DeferralWindow",
    "DelegateJobGSICredentialsLifetime DiskProvisioned DiskUsage DiskUsage_RAW DockerImage",
    "EC2AccessKeyId EC2AmiID EC2AvailabilityZone EC2BlockDeviceMapping",
    "EC2ElasticBlockStorageVolumes EC2ElasticIp EC2IamProfileArn EC2IamProfileName",
    "EC2InstanceName EC2InstanceType EC2KeyPair EC2KeyPairFile EC2ParameterNames EC2ParamNames",
    "EC2RemoteVirtualMachineName EC2SecretAccessKey EC2SecurityGroups EC2SecurityIDs EC2SpotPrice",
    "EC2SpotRequestID EC2StatusReasonCode EC2TagNames EC2UserData EC2UserDataFile EC2VpcIp",
    "EC2VpcSubnet EditedClusterAttrs EmailAttributes Enabled EncryptExecuteDirectory",
    "EnteredCurrentStatus Env EnvDelim Environment EraseOutputAndErrorOnRestart Err",
    "ExecutableSize ExecutableSize_RAW ExecuteDirWasEncrypted ExitBySignal ExitCode ExitSignal",
    "ExitStatus FileSystemDomain FirstJobMatchDate FlockTo GceAccount GceAuthFile GceImage",
    "GceJsonFile GceMachineType GceMetadata GceMetadataFile GcePreemptible GlobalJobId",
    "GPUsMaxCapability GPUsMinCapability GPUsMinMemory GPUsMinRuntime GridJobId GridJobStatus",
    "GridResource GridResourceUnavailableTime HoldKillSig HoldReason HoldReasonCode",
    "HoldReasonSubCode HookKeyword ImageSize ImageSize_RAW In InitialWaitDuration IOWait",
    "IsOCUHolder Iwd IwdFlushNFSCache JavaVMArgs JavaVMArguments JobAdInformationAttrs",
    "JobBatchName JobCoolDownExpiration JobCurrentFinishTransferInputDate",
    "JobCurrentFinishTransferOutputDate JobCurrentReconnectAttempt JobCurrentStartDate",
    "JobCurrentStartExecutingDate JobCurrentStartTransferInputDate",
    "JobCurrentStartTransferOutputDate JobDescription JobDisconnectedDate JobFinishedHookDone",
    "JobLeaseDuration JobMaterializeDate JobMaterializeDigestFile JobMaterializeItemsFile",
    "JobMaterializeLimit JobMaterializeNextProcId JobMaterializeNextRow JobMaterializePaused",
    "JobMaterializePauseReason JobMaxRetries JobMaxVacateTime JobNotification JobPrio",
    "JobRequiresSandbox JobRunCount JobSetId JobSetName JobStartDate JobStarterDebug",
    "JobStarterLog JobStatus JobStatusOnRelease JobSubmitFile JobSubmitMethod JobSuccessExitCode",
    "JobUniverse JobVM_MACADDR JobVM_VCPUS JobVMCheckpoint JobVMHardwareVT JobVMMemory",
    "JobVMNetworking JobVMNetworkingType JobVMType JobVMVNCConsole KeepClaimIdle KillSig",
    "KillSigTimeout LastJobLeaseRenewal LastJobStatus LastMatchTime LastPublicClaimId",
    "LastRejMatchNegotiator LastRejMatchReason LastRejMatchTime LastRemoteHost LastRemotePool",
    "LastRemoteWallClockTime LastShadowException LastSuspensionTime LastVacateTime",
    "LeaveJobInQueue MachineAttrCpus0 MachineAttrSlotWeight0 Managed MatchedConcurrencyLimits",
    "MaxHosts MaxJobRetirementTime MaxTransferInputMB MaxTransferOutputMB MemoryProvisioned",
    "MemoryUsage MinHosts MyType Name NegotiatorName NextClusterNum NextJobStartDelay NiceUser",
    "Nonessential NTDomain NumCkpts NumCkpts_RAW NumHolds NumHoldsByReason NumInputTransferStarts",
    "NumJobCompletions NumJobCoolDowns NumJobMatches NumJobReconnects NumJobStarts",
    "NumOutputTransferStarts NumPids NumRestarts NumShadowExceptions NumShadowStarts",
    "NumSystemHolds NumVacates NumVacatesByReason NumVacatesByReasonPreExecution",
    "NumVacatesPreExecution OAuthServicesNeeded OCUId OCUName OnExitHold OnExitHoldReason",
    "OnExitHoldSubCode OnExitRemove OrigCmd OrigMaxHosts OSHomeDir OsUser",
    "OtherJobRemoveRequirements Out OutputDestination OutputDirectory Owner",
    "ParallelShutdownPolicy PeriodicHold PeriodicHoldReason PeriodicHoldSubCode PeriodicRelease",
    "PeriodicRemove PeriodicVacate PostArgs PostArguments PostCmd PostCmdExitBySignal",
    "PostCmdExitCode PostCmdExitSignal PostEnv PostEnvironment PostJobPrio1 PostJobPrio2 PreArgs",
    "PreArguments PreCmd PreCmdExitBySignal PreCmdExitCode PreCmdExitSignal PreEnv PreEnvironment",
    "PreJobPrio1 PreJobPrio2 PreserveRelativeExecutable PreserveRelativePaths ProcId ProjectName",
    "ProportionalSetSizeKb ProvisionerState PublicClaimId PublicInputFiles QDate Rank",
    "RecentBlockReadKbytes RecentBlockReads RecentBlockWriteKbytes RecentBlockWrites",
    "RecentStatsLifetimeStarter ReleaseReason RemoteAutoregroup RemoteGroup RemoteHost RemoteIwd",
    "RemoteNegotiatingGroup RemotePool RemoteSlotID RemoteSysCpu RemoteUserCpu",
    "RemoteWallClockTime RemoveKillSig RequestCpus RequestDisk RequestedChroot RequestGPUs",
    "RequestMemory RequireGPUs Requirements ResidentSetSize ResidentSetSize_RAW Result",
    "ScheddInterval Scheduler ScitokensFile ScratchDirFileCount ServerTime ShadowBday",
    "ShouldTransferFiles SpooledOutputFiles SpoolOnEvict StackSize StageOutFinish StageOutStart",
    "StartdIpAddr StartdPrincipal StartupLimitCostAllowed StartupLimitError",
    "StartupLimitExpiration StartupLimitExpression StartupLimitIgnoredSources",
    "StartupLimitJobsAllowed StartupLimitJobsSkipped StartupLimitLastIgnoredTime",
    "StartupLimitMatchesIgnored StartupLimitName StartupLimitRateBurst",
    "StartupLimitRateBurstMaxCost StartupLimitRateCost StartupLimitRateCount",
    "StartupLimitRateWindow StartupLimitStatus StartupLimitTag StartupLimitUUID",
    "StatsLifetimeStarter StderrMtime StdoutMtime StreamErr StreamIn StreamOut",
    "SubmitterAutoregroup SubmitterGlobalJobId SubmitterGroup SubmitterGroupQuota",
    "SubmitterGroupResourcesInUse SubmitterNegotiatingGroup SubmitterUserPrio",
    "SubmitterUserResourcesInUse SubmittorPrio SuccessCheckpointExitBySignal",
    "SuccessCheckpointExitCode SuccessCheckpointExitSignal SuccessPostExitBySignal",
    "SuccessPostExitCode SuccessPostExitSignal SuccessPreExitBySignal SuccessPreExitCode",
    "SuccessPreExitSignal SuspendJobAtExec TargetType TerminationPending ToolDaemonArgs",
    "ToolDaemonArguments ToolDaemonCmd ToolDaemonError ToolDaemonInput ToolDaemonOutput",
    "TotalJobReconnectAttempts TotalSubmitProcs TotalSuspensions TransferCheckpoint",
    "TransferContainer TransferErr TransferExecutable TransferIn TransferInFinished TransferInput",
    "TransferInputFileCounts TransferInputSizeMB TransferInputStats TransferInQueued",
    "TransferInStarted TransferOut TransferOutFinished TransferOutput TransferOutputRemaps",
    "TransferOutputStats TransferOutQueued TransferOutStarted TransferPlugins TransferQueued",
    "TransferringInput TransferringOutput TransformOnEvict UidDomain User UserLog VacateReason",
    "VacateReasonCode VacateReasonSubCode VM_CkptMac VM_MACAddr WantContainer WantDocker",
    "WantDockerImage WantFTOnCheckpoint WantGracefulRemoval WantIOProxy WantParallelScheduling",
    "WantSandboxImage WantSIF WantTransferPluginMethods WhenToTransferOutput WindowsBuildNumber",
    "WindowsMajorVersion WindowsMinorVersion X509UserProxy X509UserProxyEmail",
    "X509UserProxyExpiration X509UserProxyFirstFQAN X509UserProxyFQAN X509UserProxySubject",
    "X509UserProxyVOName",
};

static const struct {
    const char *const *lines;
    size_t line_count;
    const char *families;
    const char *prefixes; /* Each makes a name from that of an attribute of a slot. */
} SIDES[] = {
    [SIDE_SLOT] = {SLOT_NAMES, COUNT_OF(SLOT_NAMES),
                   "Slot[0-9]*_* GPUs* CUDA* OCL* has_avx* has_sse* NegotiatorMatchExpr* _condor_*",
                   "Assigned Available Child Consumption Detected Offline Recent Total TotalSlot"},
    [SIDE_JOB] = {JOB_NAMES, COUNT_OF(JOB_NAMES),
                  "MachineAttr* MATCH_* LastMatchName* NegotiatorMatchExpr* *_RAW *Provisioned "
                  "*Usage _condor_*",
                  "Assigned Request"},
};

const struct name_set *standard_attributes(enum side side)
{
    static struct name_set sets[COUNT_OF(SIDES)];
    if (!sets[side].members.count) {
        for (size_t i = 0; i < SIDES[side].line_count; i++) {
            name_set_add_words(&sets[side], SIDES[side].lines[i]);
        }
    }
    return &sets[side];
}

bool is_standard_attribute(enum side side, const char *name)
{
    bool is_standard =
        name_set_has(standard_attributes(side), name) || name_fits(name, SIDES[side].families);
    word_list prefixes = {0};
    word_list_split(&prefixes, SIDES[side].prefixes);
    ARRAY_EACH (prefix, prefixes) {
        size_t length = strlen(*prefix);
        is_standard = is_standard || (strncasecmp(name, *prefix, length) == 0 &&
                                      name_set_has(standard_attributes(SIDE_SLOT), name + length));
    }
    ARRAY_FREE(prefixes);
    return is_standard;
}
