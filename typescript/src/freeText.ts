// Generated from policies/ecs/container-definitions.schema.json by `make generate`. Do not edit.
import type { Fields } from "./places";

/** The places of a container that take free text. Field names are in lower case. */
export const CONTAINER_FIELDS: Fields = {
    name: "text",
    image: "text",
    repositorycredentials: {"fields": {"credentialsparameter": "text"}},
    links: {"list": "text"},
    portmappings: {"list": {"fields": {"name": "text", "containerportrange": "text"}}},
    entrypoint: {"list": "text"},
    command: {"list": "text"},
    environment: {"list": {"fields": {"name": "text", "value": "text"}}},
    environmentfiles: {"list": {"fields": {"value": "text"}}},
    mountpoints: {"list": {"fields": {"sourcevolume": "text", "containerpath": "text"}}},
    volumesfrom: {"list": {"fields": {"sourcecontainer": "text"}}},
    linuxparameters: {"fields": {"capabilities": {"fields": {"add": {"list": "text"}, "drop": {"list": "text"}}}, "devices": {"list": {"fields": {"hostpath": "text", "containerpath": "text"}}}, "tmpfs": {"list": {"fields": {"containerpath": "text", "mountoptions": {"list": "text"}}}}}},
    secrets: {"list": {"fields": {"name": "text", "valuefrom": "text"}}},
    dependson: {"list": {"fields": {"containername": "text"}}},
    hostname: "text",
    user: "text",
    workingdirectory: "text",
    dnsservers: {"list": "text"},
    dnssearchdomains: {"list": "text"},
    extrahosts: {"list": {"fields": {"hostname": "text", "ipaddress": "text"}}},
    dockersecurityoptions: {"list": "text"},
    dockerlabels: {"map": "text"},
    logconfiguration: {"fields": {"options": {"map": "text"}, "secretoptions": {"list": {"fields": {"name": "text", "valuefrom": "text"}}}}},
    healthcheck: {"fields": {"command": {"list": "text"}}},
    systemcontrols: {"list": {"fields": {"namespace": "text", "value": "text"}}},
    resourcerequirements: {"list": {"fields": {"value": "text"}}},
    firelensconfiguration: {"fields": {"options": {"map": "text"}}},
    credentialspecs: {"list": "text"},
};
