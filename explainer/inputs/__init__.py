"""Parses time zones, dates and times, as people type them and as programs pass them."""

from explainer.inputs.moments import Moment, moment_as_given, moment_from
from explainer.inputs.zones import TimeZone, zone_from

__all__ = ["Moment", "TimeZone", "moment_as_given", "moment_from", "zone_from"]
