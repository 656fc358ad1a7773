"""The calls of `UpdateService` that the stand-in ECS refuses. The errors are in our own words.

A request holds the settings that changed, and always `forceNewDeployment`: see `resourceServiceUpdate` in
terraform-provider-aws.
"""

import json

from .account import Account, Values

REBALANCING = "availabilityZoneRebalancing"

# From the documentation of UpdateService.
_LEFT_TO_THE_CONTROLLER = {"networkConfiguration", "taskDefinition", "loadBalancers", "platformVersion"}


def default_rebalancing(service: Values) -> str:
    """What ECS stores for a new service that does not say: it is on, unless the service cannot be rebalanced."""
    has_no_room = service.get("deploymentMaximumPercent") == 100
    return "DISABLED" if has_no_room or service.get("schedulingStrategy") == "DAEMON" else "ENABLED"


def find_refusal(account: Account, name: str, stored: Values, wanted: Values, changed: set[str]) -> str | None:
    """Says why ECS refuses to change a service's settings from `stored` to `wanted`, if it does."""
    controller = wanted.get("deploymentController", {}).get("type", "ECS")
    if controller != "ECS" and (owned := sorted(changed & _LEFT_TO_THE_CONTROLLER)):
        return f"{owned[0]} cannot be updated under the {controller} controller"
    if controller == "CODE_DEPLOY" and wanted.get("forceNewDeployment"):  # hashicorp/terraform-provider-aws#13473
        return "a deployment cannot be forced under the CODE_DEPLOY controller"
    # hashicorp/terraform-provider-aws#44117
    if wanted.get("deploymentMaximumPercent") == 100 and wanted.get(REBALANCING) == "ENABLED":
        return "rebalancing needs a maximumPercent above 100"
    if "taskDefinition" in changed:  # aws/containers-roadmap#2378
        before = _app_protocols(account.revision(account.running(name)))
        after = _app_protocols(account.revision(wanted.get("taskDefinition", "")))
        for port in sorted(_published_ports(stored) & _published_ports(wanted) & before.keys()):
            if after.get(port) not in (None, before[port]):
                return f"the appProtocol of the Service Connect port {port} cannot be changed"
    return None


def _published_ports(service: Values) -> set[str]:
    connect = service.get("serviceConnectConfiguration", {})
    return {each["portName"] for each in connect.get("services", ())} if connect.get("enabled") else set()


def _app_protocols(revision: Values | None) -> dict[str, str | None]:
    containers = json.loads(revision["containerDefinitions"]) if revision else []
    mappings = (mapping for container in containers for mapping in container.get("portMappings", ()))
    return {mapping["name"]: mapping.get("appProtocol") for mapping in mappings if "name" in mapping}
