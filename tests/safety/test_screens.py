"""Every screen of the app, over clusters full of canaries and foreign text."""

from runbooks.core.config import Flags
from runbooks.simulation import Simulation
from runbooks.training.roster import incident_named
from tests.safety import foreign
from tests.safety.canaries import leaks, plant
from tests.tui.app.driving import drive
from tui.app import Fleetmedic
from tui.sessions import RealSessions
from tui.settings import Settings
from tui.training.app import Drilling
from tui.training.sessions import DrillSessions

# Tall, so that a viewer shows all of an object or a log.
SIZE = (160, 110)


class Watcher:
    """Judges the screen, and what was copied, after each step."""

    def __init__(self, user):
        self.user, self.seen = user, ""

    async def press(self, keys, *then_sees):
        await self.user.press(keys, *then_sees)
        self.look()

    def look(self):
        text = self.user.text + self.user.app.clipboard
        assert not leaks(text)
        assert not foreign.STEERING.search(text)
        self.seen += text


def spoilt(simulation):
    return plant(foreign.in_messages(simulation, foreign.EVERYTHING))


def test_triage_a_run_its_review_and_history(simulate):
    simulation = spoilt(simulate("gitrepo-not-syncing"))
    foreign.in_names(simulation, " [bold]b [@click=app.quit]c", context=" [/] \x1b[2J\u202e")

    async def script(user):
        watch = Watcher(user)
        await watch.press("", "gitrepo-not-syncing", "shop [bold]b [@click=app.quit]c")
        await watch.press("c y", "kind: GitRepo")
        await watch.press("c")
        await watch.press("C")
        await watch.press("escape", "2 Clusters")
        await watch.press("2", "edge-1")
        await watch.press("1 enter", "enter next")
        await watch.press("e", "State at")
        await watch.press("escape m")
        user.paste(f"{foreign.MARKUP} password=cnry0")
        await watch.press("enter", "Remark: [/]")
        while "enter review" not in user.text:
            before = user.text
            await watch.press("enter")
            await user.until(lambda before=before: user.text != before and "enter " in user.text)
        await watch.press("enter", "not applied yet", "kubectl --context 'management [/]")
        await watch.press("escape escape 4", "Remark: [/]")

    drive(Fleetmedic(RealSessions(Settings(Flags()))), script, SIZE)


def test_every_kind_and_log_in_a_drill(monkeypatch):
    build = Simulation.__init__

    def build_spoilt(simulation, *arguments, **named):
        build(simulation, *arguments, **named)
        spoilt(simulation)

    monkeypatch.setattr(Simulation, "__init__", build_spoilt)
    source = DrillSessions(setup := Settings(Flags()), speed=None)
    incident = incident_named("cluster-namespace-missing", setup.catalog)

    async def script(user):
        watch = Watcher(user)
        await watch.press("", "Alert:", "delivered")
        for kind in ("gitrepos", "bundles", "bundledeployments", "clusters", "pods"):
            await watch.press("colon", "Commands")
            await user.type(kind)
            await watch.press("enter", "y yaml")
            await watch.press("y", "apiVersion:")
            await watch.press("escape", "Alert:")
        await watch.press("l", "GIT_PASSWORD=[redacted]", "[@click=app.quit]c[/]")
        assert "dsn: '[redacted]'" in watch.seen
        await watch.press("escape d", "Your diagnosis")
        while "Your diagnosis" in user.text and "Score:" not in user.text:
            await watch.press("1 enter")
        await watch.press("", "Score:")

    drive(Drilling(source, 5, incident), script, SIZE)
