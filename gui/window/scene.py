"""What a lesson's step keeps of the view: the page, the plots and their options."""

from dataclasses import replace

from core.project.lesson import Step
from gui.plots.arrangement import ARRANGEMENT, Arrangement
from gui.plots.base.plane_choice import PLANE, PlaneChoice
from gui.plots.fit import BAND, EDITING, ERRORS, SQUARES
from gui.plots.landscape import FOLLOWING
from gui.state.controller import COST_SCALE, PAGE, PAGES, Controller

_SWITCHES = {"follow": FOLLOWING, "errors": ERRORS, "squares": SQUARES, "band": BAND, "edit": EDITING}


def with_scene(step: Step, controller: Controller) -> Step:
    view, plane = controller.view, controller.view[PLANE].value
    options = {name: view[key].value for name, key in _SWITCHES.items()} | {
        view[COST_SCALE].value: view[COST_SCALE].value != "linear",
        "passes": controller.playback.by_passes,
        "slowest": plane.extremes,
        "scaled": plane.scaled is True,
        "unscaled": plane.scaled is False,
    }
    chosen = tuple(name for name, is_on in options.items() if is_on)
    return replace(step, page=view[PAGE].value, plots=view[ARRANGEMENT].value.shown, options=chosen)


def show_scene(step: Step | None, controller: Controller) -> None:
    """Without a step, it is the usual view."""
    view, options = controller.view, step.options if step else ()
    view[PAGE].set(step.page if step and step.page in PAGES else "descent")
    view[ARRANGEMENT].set(Arrangement.of(step.plots if step else ()))
    view[COST_SCALE].set("excess" if "excess" in options else "log" if "log" in options else "linear")
    scaled = True if "scaled" in options else False if "unscaled" in options else None
    view[PLANE].set(PlaneChoice(extremes="slowest" in options, scaled=scaled))
    for name, key in _SWITCHES.items():
        view[key].set(name in options)
    if step:
        controller.playback.count_passes("passes" in options)
