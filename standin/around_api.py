"""As much of Cloud Map, Auto Scaling and Elastic Load Balancing as the real provider needs to create and read."""

import json
from typing import Any
from urllib.parse import parse_qsl
from xml.etree.ElementTree import Element, SubElement, tostring

from .account import Values
from .loopback import Reply, Request


class AroundApi:
    """Pass it to `loopback.serve`. Edit an entry of one of its dicts to change it from outside."""

    def __init__(self) -> None:
        self.cloud_map: dict[str, Values] = {}
        self.groups: dict[str, Values] = {}
        self.rules: dict[str, Values] = {}  # by the last part of the listener's ARN

    def __call__(self, request: Request) -> Reply:
        try:
            if target := request.headers.get("X-Amz-Target"):
                return 200, self._cloud_map(target.rpartition(".")[2], json.loads(request.body))
            query = _nested(dict(parse_qsl(request.body.decode(), keep_blank_values=True)))
            response = Element(f"{query['Action']}Response")
            _append(response, f"{query['Action']}Result", self._query(query["Action"], query))
            return 200, tostring(response)
        except (LookupError, ValueError) as error:
            return 400, {"__type": "ClientException", "message": repr(error)}  # the SDK would retry a 500

    def _cloud_map(self, action: str, body: Values) -> Values:
        if action == "CreateService":
            name = body["Name"]
            service = body | {"Id": name, "Arn": f"arn:aws:servicediscovery:::service/{name}", "NamespaceId": "ns-1"}
            if "HealthCheckCustomConfig" in service:  # whatever was sent
                service["HealthCheckCustomConfig"] = {"FailureThreshold": 1}
            self.cloud_map[name] = service
            return {"Service": service}
        return {"Tags": []} if action == "ListTagsForResource" else {"Service": self.cloud_map[body["Id"]]}

    def _query(self, action: str, query: Values) -> Values:
        match action:
            case "CreateAutoScalingGroup":
                defaults = {"DesiredCapacity": 0, "DefaultCooldown": 300, "HealthCheckType": "EC2", "Tags": []}
                self.groups[query["AutoScalingGroupName"]] = defaults | query
                return {}
            case "DescribeAutoScalingGroups":
                return {"AutoScalingGroups": [self.groups[name] for name in query["AutoScalingGroupNames"]]}
            case "CreateRule":
                arn = query["ListenerArn"].replace(":listener/", ":listener-rule/") + "/rule"
                self.rules[arn.split("/")[-2]] = query | {"RuleArn": arn, "IsDefault": "false"}
                return self._query("DescribeRules", {"RuleArns": [arn]})
            case "DescribeRules":
                return {"Rules": [self.rules[arn.split("/")[-2]] for arn in query["RuleArns"]]}
            case "DescribeTags":
                return {"TagDescriptions": [{"ResourceArn": arn, "Tags": []} for arn in query["ResourceArns"]]}
        raise LookupError(action)


def _nested(flat: dict[str, str]) -> Any:
    """AWS's query protocol writes a list's entries as `Name.member.1`."""
    if "" in flat:
        return flat[""]
    by_head: dict[str, dict[str, str]] = {}
    for key, value in flat.items():
        head, _, rest = key.partition(".")
        by_head.setdefault(head, {})[rest] = value
    fields = {head: _nested(inner) for head, inner in by_head.items()}
    return [fields["member"][index] for index in sorted(fields["member"], key=int)] if "member" in fields else fields


def _append(parent: Element, name: str, value: Any) -> None:
    element = SubElement(parent, name)
    if isinstance(value, (dict, list)):
        for key, item in value.items() if isinstance(value, dict) else (("member", entry) for entry in value):
            _append(element, key, item)
    else:
        element.text = str(value)
