"""A submit host made of one config text, as the real tools and as condorlint see it."""

import subprocess

from condorlint.condor import classad
from condorlint.condor.ad_text import parse_ads
from condorlint.condor.dump import VerboseDump, parse_raw
from condorlint.condor.submit import AccessPoint
from condorlint.model.settings import Config, Origin, Setting
from tests.rig.tools import CONDOR_VERSIONS, condor_bin


class SubmitHost:
    def __init__(self, folder, config, version=CONDOR_VERSIONS[-1]):
        self._folder = folder
        self._bin = condor_bin(version)
        self.version = tuple(map(int, version.split(".")))
        (folder / "condor_config").write_text(config + "\n")
        raw = parse_raw(self.run("condor_config_val", "-dump").stdout)
        # Expanding these outside a job would end the tool.
        unsafe = {key: pair for key, pair in raw.items() if "_TRANSFORM_" in key and "$INT(" in pair[1]}
        arguments = ("-dump", "-verbose", "-stats:keep_defaults", f"^(?!({'|'.join(unsafe)})$)")
        dump = VerboseDump(self.run("condor_config_val", *arguments).stdout)
        settings = dump.settings(dump.spilt_names(raw))
        settings |= {key: Setting(*pair, None, None, Origin("condor_config")) for key, pair in unsafe.items()}
        view = Config({}, settings, {})
        self.point = AccessPoint(view.as_seen_by("SUBMIT"), view.as_seen_by("SCHEDD"), self.version)

    def run(self, program, *arguments, text=""):
        environment = {"CONDOR_CONFIG": str(self._folder / "condor_config")}
        command = [self._bin / program, *arguments]
        options = {"input": text, "text": True, "capture_output": True, "timeout": 60}
        return subprocess.run(command, env=environment, cwd=self._folder, **options)

    def dry_run(self, commands):
        """The job's ad, or None if condor_submit refuses it."""
        text = f"executable = /bin/sh\n{commands}\nqueue\n"
        done = self.run("condor_submit", "-disable", "-dry-run", "-", "-", text=text)
        if done.returncode:
            return None
        pairs = (line.partition("=") for line in done.stdout.splitlines())
        return {name.strip().lower(): value.strip() for name, equals, value in pairs if equals}

    def transformed(self, ad, names):
        """The ad after these transforms, or None if one fails."""
        text = "".join(f"{name} = {value}\n" for name, value in ad.items())
        done = self.run("condor_transform_ads", "-jobtransforms", names, "-in:long", "-", text=text)
        if "failed!" in done.stderr:  # The exit code is 1 even on success.
            return None
        return next(parse_ads(done.stdout), None)

    def canonical(self, ad):
        return {name.lower(): classad.canonical(text, self.version) for name, text in ad.items()}
