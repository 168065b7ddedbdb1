"""A job's universe, and its container image."""

from __future__ import annotations

from condorlint.condor.submit.draft import Draft, Refused
from condorlint.condor.submit.request import UNIVERSES

_WANTS = {"DockerURL": "WantDockerImage", "SIF": "WantSIF", "SandboxImage": "WantSandboxImage"}


def set_universe(draft: Draft) -> None:
    given = draft.command("universe") or draft.point.knob("DEFAULT_UNIVERSE")
    universe = given.text.lower() or "vanilla"
    if universe not in UNIVERSES:
        # grid and vm exist, but need commands that a job which relies on the default does not have.
        raise Refused(f"the job cannot be submitted to the {given.text} universe", given)
    docker, container = draft.command("docker_image"), draft.command("container_image")
    implied = (container and draft.point.since((10, 2, 0))) or (docker and draft.point.since((23, 0, 0)))
    if universe == "vanilla" and implied:
        universe = "container"
    draft.universe = universe
    draft.set("JobUniverse", given.becomes(str(UNIVERSES[universe])))
    if universe in ("docker", "container"):
        if container and (docker or universe == "docker") and draft.point.since((23, 0, 0)):
            raise Refused(
                "container_image cannot be used with docker_image, or in the docker universe", given
            )
        draft.set("WantDocker" if universe == "docker" else "WantContainer", given.becomes("true"))
        if docker:
            draft.set_string("DockerImage", docker.text.strip('"'))
            if universe == "container" and draft.point.since((23, 0, 0)):
                draft.set("WantDockerImage", "true")
        if container and universe == "container":
            draft.set_string("ContainerImage", container.text.strip('"'))
            draft.set(_WANTS[image_kind(container.text.strip('"'))], "true")
        if not draft.has("DockerImage") and not draft.has("ContainerImage"):
            raise Refused(f"a job in the {universe} universe needs an image", given)
    if universe == "parallel":
        count = draft.command("machine_count")
        if not count and "MaxHosts" not in draft.request.attributes:
            raise Refused("a job in the parallel universe needs machine_count", given)
        draft.set("MinHosts", count or "1")
        draft.set("MaxHosts", count or "1")
        draft.set("RequestCpus", "1")


def image_kind(image: str) -> str:
    """The kind of image, as a slot's attributes name it after `Has`."""
    if image.startswith("docker:"):
        return "DockerURL"
    return "SIF" if image.endswith(".sif") else "SandboxImage"
