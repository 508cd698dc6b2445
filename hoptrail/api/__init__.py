"""The typed Python interface, which the tools and the command line both call."""

from hoptrail.api.answering import Controls
from hoptrail.api.hoptrail import Hoptrail

__all__ = ["Controls", "Hoptrail"]
