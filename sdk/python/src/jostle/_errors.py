class JostleError(Exception):
    """jostle could not finish. A failed test is a verdict, and raises nothing."""


class SuiteError(JostleError, ValueError):
    """The suite, the data or an argument is wrong."""
