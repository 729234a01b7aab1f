"""One module for each scheduler that a crontab can move to, with its files and its quoting."""

from explainer.conversion.crontabs.targets import github, kubernetes, systemd

TARGETS = {each.dialect: each for each in (systemd.TARGET, kubernetes.TARGET, github.TARGET)}
