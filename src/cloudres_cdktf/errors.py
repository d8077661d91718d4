"""Errors that a user can fix. The CLI prints them as one message, without a traceback."""

NODE_MISSING = "Node.js was not found: install Node.js 20 or newer and put `node` on the PATH."


class CloudresError(Exception):
    """Base of every error that names its own cause and fix."""


class InputError(CloudresError, TypeError, ValueError):
    """A value that a construct cannot take. CDKTF raises either built-in type, so this is both."""


class UnknownValueError(CloudresError):
    """Python was asked for something that only Terraform knows, at apply.

    It is not a TypeError, which Python and many libraries would catch and work around.
    """


class SynthError(CloudresError, RuntimeError):
    """The construct tree cannot be written as a Terraform configuration."""
