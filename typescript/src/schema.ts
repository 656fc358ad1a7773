// Generated from policies/ecs/container-definitions.schema.json by `make generate`. Do not edit.
import type { Field, List, Shape } from "./shapes";

export const CONTAINER_FIELDS: Record<string, Shape> = {
    name: {"kind": "string", "notBlank": true},
    image: {"kind": "string", "notBlank": true},
    repositoryCredentials: {"kind": "object", "required": ["credentialsParameter"], "fields": {"credentialsParameter": {"kind": "string"}}},
    cpu: {"kind": "integer", "minimum": 0},
    memory: {"kind": "integer", "minimum": 0},
    memoryReservation: {"kind": "integer", "minimum": 0},
    links: {"kind": "array", "item": {"kind": "string"}},
    portMappings: {"kind": "array", "item": {"kind": "object", "fields": {"containerPort": {"kind": "integer", "minimum": 0, "maximum": 65535}, "hostPort": {"kind": "integer", "minimum": 0, "maximum": 65535}, "protocol": {"kind": "string", "words": ["tcp", "udp"]}, "name": {"kind": "string"}, "appProtocol": {"kind": "string", "words": ["http", "http2", "grpc"]}, "containerPortRange": {"kind": "string"}}}},
    essential: {"kind": "boolean"},
    restartPolicy: {"kind": "object", "required": ["enabled"], "fields": {"enabled": {"kind": "boolean"}, "ignoredExitCodes": {"kind": "array", "item": {"kind": "integer"}}, "restartAttemptPeriod": {"kind": "integer"}}},
    entryPoint: {"kind": "array", "item": {"kind": "string"}},
    command: {"kind": "array", "item": {"kind": "string"}},
    environment: {"kind": "array", "item": {"kind": "object", "required": ["name"], "fields": {"name": {"kind": "string", "notBlank": true}, "value": {"kind": "string"}}}},
    environmentFiles: {"kind": "array", "item": {"kind": "object", "required": ["value", "type"], "fields": {"value": {"kind": "string"}, "type": {"kind": "string", "words": ["s3"]}}}},
    mountPoints: {"kind": "array", "item": {"kind": "object", "fields": {"sourceVolume": {"kind": "string"}, "containerPath": {"kind": "string"}, "readOnly": {"kind": "boolean"}}}},
    volumesFrom: {"kind": "array", "item": {"kind": "object", "fields": {"sourceContainer": {"kind": "string"}, "readOnly": {"kind": "boolean"}}}},
    linuxParameters: {"kind": "object", "fields": {"capabilities": {"kind": "object", "fields": {"add": {"kind": "array", "item": {"kind": "string"}}, "drop": {"kind": "array", "item": {"kind": "string"}}}}, "devices": {"kind": "array", "item": {"kind": "object", "required": ["hostPath"], "fields": {"hostPath": {"kind": "string"}, "containerPath": {"kind": "string"}, "permissions": {"kind": "array", "item": {"kind": "string", "words": ["read", "write", "mknod"]}}}}}, "initProcessEnabled": {"kind": "boolean"}, "sharedMemorySize": {"kind": "integer", "minimum": 0}, "tmpfs": {"kind": "array", "item": {"kind": "object", "required": ["containerPath", "size"], "fields": {"containerPath": {"kind": "string"}, "size": {"kind": "integer", "minimum": 0}, "mountOptions": {"kind": "array", "item": {"kind": "string"}}}}}, "maxSwap": {"kind": "integer"}, "swappiness": {"kind": "integer"}}},
    secrets: {"kind": "array", "item": {"kind": "object", "required": ["name", "valueFrom"], "fields": {"name": {"kind": "string", "notBlank": true}, "valueFrom": {"kind": "string"}}}},
    dependsOn: {"kind": "array", "item": {"kind": "object", "required": ["containerName", "condition"], "fields": {"containerName": {"kind": "string"}, "condition": {"kind": "string", "words": ["START", "COMPLETE", "SUCCESS", "HEALTHY"]}}}},
    startTimeout: {"kind": "integer"},
    stopTimeout: {"kind": "integer"},
    versionConsistency: {"kind": "string", "words": ["enabled", "disabled"]},
    hostname: {"kind": "string"},
    user: {"kind": "string"},
    workingDirectory: {"kind": "string"},
    disableNetworking: {"kind": "boolean"},
    privileged: {"kind": "boolean"},
    readonlyRootFilesystem: {"kind": "boolean"},
    dnsServers: {"kind": "array", "item": {"kind": "string"}},
    dnsSearchDomains: {"kind": "array", "item": {"kind": "string"}},
    extraHosts: {"kind": "array", "item": {"kind": "object", "required": ["hostname", "ipAddress"], "fields": {"hostname": {"kind": "string"}, "ipAddress": {"kind": "string"}}}},
    dockerSecurityOptions: {"kind": "array", "item": {"kind": "string"}},
    interactive: {"kind": "boolean"},
    pseudoTerminal: {"kind": "boolean"},
    dockerLabels: {"kind": "map", "item": {"kind": "string"}},
    ulimits: {"kind": "array", "item": {"kind": "object", "required": ["name", "softLimit", "hardLimit"], "fields": {"name": {"kind": "string", "words": ["core", "cpu", "data", "fsize", "locks", "memlock", "msgqueue", "nice", "nofile", "nproc", "rss", "rtprio", "rttime", "sigpending", "stack"]}, "softLimit": {"kind": "integer"}, "hardLimit": {"kind": "integer"}}}},
    logConfiguration: {"kind": "object", "required": ["logDriver"], "fields": {"logDriver": {"kind": "string", "words": ["json-file", "syslog", "journald", "gelf", "fluentd", "awslogs", "splunk", "awsfirelens"]}, "options": {"kind": "map", "item": {"kind": "string"}}, "secretOptions": {"kind": "array", "item": {"kind": "object", "required": ["name", "valueFrom"], "fields": {"name": {"kind": "string", "notBlank": true}, "valueFrom": {"kind": "string"}}}}}},
    healthCheck: {"kind": "object", "required": ["command"], "fields": {"command": {"kind": "array", "item": {"kind": "string"}}, "interval": {"kind": "integer"}, "timeout": {"kind": "integer"}, "retries": {"kind": "integer"}, "startPeriod": {"kind": "integer"}}},
    systemControls: {"kind": "array", "item": {"kind": "object", "fields": {"namespace": {"kind": "string"}, "value": {"kind": "string"}}}},
    resourceRequirements: {"kind": "array", "item": {"kind": "object", "required": ["type"], "fields": {"value": {"kind": "string"}, "type": {"kind": "string", "words": ["GPU", "InferenceAccelerator", "NeuronDevice"]}, "sharingStrategy": {"kind": "object", "fields": {"nvidiaMps": {"kind": "object", "required": ["memory"], "fields": {"memory": {"kind": "integer"}, "maxComputePercent": {"kind": "integer"}}}}}}}},
    firelensConfiguration: {"kind": "object", "required": ["type"], "fields": {"type": {"kind": "string", "words": ["fluentd", "fluentbit"]}, "options": {"kind": "map", "item": {"kind": "string"}}}},
    credentialSpecs: {"kind": "array", "item": {"kind": "string"}},
};

export const REQUIRED_FIELDS = ["name", "image"];

/** A container of a task definition. Any value may be an `Output`, and any optional one may be missing. */
export interface Container {
    name?: Field<string>;
    image?: Field<string>;
    repositoryCredentials?: Field<{
        credentialsParameter?: Field<string>;
    }>;
    cpu?: Field<number>;
    memory?: Field<number>;
    memoryReservation?: Field<number>;
    links?: Field<List<string>>;
    portMappings?: Field<List<{
        containerPort?: Field<number>;
        hostPort?: Field<number>;
        protocol?: Field<string>;
        name?: Field<string>;
        appProtocol?: Field<string>;
        containerPortRange?: Field<string>;
    }>>;
    essential?: Field<boolean>;
    restartPolicy?: Field<{
        enabled?: Field<boolean>;
        ignoredExitCodes?: Field<List<number>>;
        restartAttemptPeriod?: Field<number>;
    }>;
    entryPoint?: Field<List<string>>;
    command?: Field<List<string>>;
    environment?: Field<List<{
        name?: Field<string>;
        value?: Field<string>;
    }>>;
    environmentFiles?: Field<List<{
        value?: Field<string>;
        type?: Field<string>;
    }>>;
    mountPoints?: Field<List<{
        sourceVolume?: Field<string>;
        containerPath?: Field<string>;
        readOnly?: Field<boolean>;
    }>>;
    volumesFrom?: Field<List<{
        sourceContainer?: Field<string>;
        readOnly?: Field<boolean>;
    }>>;
    linuxParameters?: Field<{
        capabilities?: Field<{
            add?: Field<List<string>>;
            drop?: Field<List<string>>;
        }>;
        devices?: Field<List<{
            hostPath?: Field<string>;
            containerPath?: Field<string>;
            permissions?: Field<List<string>>;
        }>>;
        initProcessEnabled?: Field<boolean>;
        sharedMemorySize?: Field<number>;
        tmpfs?: Field<List<{
            containerPath?: Field<string>;
            size?: Field<number>;
            mountOptions?: Field<List<string>>;
        }>>;
        maxSwap?: Field<number>;
        swappiness?: Field<number>;
    }>;
    secrets?: Field<List<{
        name?: Field<string>;
        valueFrom?: Field<string>;
    }>>;
    dependsOn?: Field<List<{
        containerName?: Field<string>;
        condition?: Field<string>;
    }>>;
    startTimeout?: Field<number>;
    stopTimeout?: Field<number>;
    versionConsistency?: Field<string>;
    hostname?: Field<string>;
    user?: Field<string>;
    workingDirectory?: Field<string>;
    disableNetworking?: Field<boolean>;
    privileged?: Field<boolean>;
    readonlyRootFilesystem?: Field<boolean>;
    dnsServers?: Field<List<string>>;
    dnsSearchDomains?: Field<List<string>>;
    extraHosts?: Field<List<{
        hostname?: Field<string>;
        ipAddress?: Field<string>;
    }>>;
    dockerSecurityOptions?: Field<List<string>>;
    interactive?: Field<boolean>;
    pseudoTerminal?: Field<boolean>;
    dockerLabels?: Field<Record<string, Field<string>>>;
    ulimits?: Field<List<{
        name?: Field<string>;
        softLimit?: Field<number>;
        hardLimit?: Field<number>;
    }>>;
    logConfiguration?: Field<{
        logDriver?: Field<string>;
        options?: Field<Record<string, Field<string>>>;
        secretOptions?: Field<List<{
            name?: Field<string>;
            valueFrom?: Field<string>;
        }>>;
    }>;
    healthCheck?: Field<{
        command?: Field<List<string>>;
        interval?: Field<number>;
        timeout?: Field<number>;
        retries?: Field<number>;
        startPeriod?: Field<number>;
    }>;
    systemControls?: Field<List<{
        namespace?: Field<string>;
        value?: Field<string>;
    }>>;
    resourceRequirements?: Field<List<{
        value?: Field<string>;
        type?: Field<string>;
        sharingStrategy?: Field<{
            nvidiaMps?: Field<{
                memory?: Field<number>;
                maxComputePercent?: Field<number>;
            }>;
        }>;
    }>>;
    firelensConfiguration?: Field<{
        type?: Field<string>;
        options?: Field<Record<string, Field<string>>>;
    }>;
    credentialSpecs?: Field<List<string>>;
}
