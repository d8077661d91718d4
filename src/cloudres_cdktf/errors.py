"""Errors that a user can fix. The CLI prints them as one message, without a traceback."""


class CloudresError(Exception):
    """Base of every error that names its own cause and fix."""


class InputError(CloudresError, TypeError, ValueError):
    """A value that a construct cannot take. CDKTF raises either built-in type, so this is both."""


class UnknownValueError(CloudresError, TypeError):
    """Python was asked for something that only Terraform knows, at apply."""


class SynthError(CloudresError, RuntimeError):
    """The construct tree cannot be written as a Terraform configuration."""
