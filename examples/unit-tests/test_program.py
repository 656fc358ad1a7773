"""Checks every resource that a program registers under Pulumi's own mocks."""

import pulumi

from ecs_diff_guard.testing import PolicyMonitor


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        return f"{args.name}-id", args.inputs

    def call(self, args):
        return {}


mocks = Mocks()
monitor = PolicyMonitor(mocks)
pulumi.runtime.set_mocks(mocks, monitor=monitor)

import infra  # noqa: E402, F401 - a program must be imported after set_mocks


def test_no_policy_fires():
    assert monitor.findings() == []
