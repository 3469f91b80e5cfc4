"""Refuse an option that is given twice, where click would keep the last value in silence."""

from collections import Counter

import click


def refuse_repeated_options(
    parent: click.Context, name: str, command: click.Command, arguments: list[str]
) -> None:
    """Raise a usage error if a command, or its subcommand, gets two values for a single one."""
    # Any other mistake in the arguments is left for click to report, as it reads them again.
    context = command.context_class(command, parent, name, resilient_parsing=True)
    _, rest, given = command.make_parser(context).parse_args(list(arguments))
    for option, count in Counter(given).items():
        if not isinstance(option, click.Option) or option.multiple or option.count:
            continue
        if count > 1 and not option.is_flag:
            message = f"{max(option.opts, key=len)} is given {count} times, but takes one value."
            raise click.UsageError(message, context)
    if rest and isinstance(command, click.Group) and rest[0] in command.commands:
        refuse_repeated_options(context, rest[0], command.commands[rest[0]], rest[1:])
