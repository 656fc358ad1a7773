"""Runs pieces of a Pulumi program under Pulumi's own mocks."""

import asyncio

import pulumi
import pulumi_aws as aws


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        return args.name, args.inputs

    def call(self, args):
        return {}


def wait(awaitable):
    return asyncio.get_event_loop().run_until_complete(awaitable)


def register(name, text, opts=None, **inputs):
    return aws.ecs.TaskDefinition(name, family=name, container_definitions=text, opts=opts, **inputs)
