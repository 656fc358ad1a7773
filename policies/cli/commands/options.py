"""The options that several commands share."""

from argparse import Namespace

from ...readers import Assumptions, InputError
from ...readers.files import read_json
from ...runner.config import ConfigError, Setting, parse_config


def assumptions_of(args: Namespace) -> Assumptions:
    return Assumptions(args.provider_version, args.network_mode)


def settings_of(args: Namespace) -> tuple[Setting, ...]:
    if args.config is None:
        return parse_config({})
    source = read_json(args.config, if_empty="{}")  # Pulumi accepts an empty config file
    try:
        return parse_config(source.value)
    except ConfigError as error:
        raise InputError(source.name, f"is not a valid config: {error}") from None
