"""The mechanism that all explorers share."""

import gc
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from jupyter_client.manager import run_kernel

from mclib import MarkovChain, explore, plot
from mclib.live import Layout, controls
from tests.marks import enter, line, sent


def fragile():
    def draw(panels, top):
        plot.trace([0, top, 1], limits=(0, 10 + top), ax=panels["trace"])
        return np.array([1 / top])

    top = controls.whole("top", 5, 0, 10)
    return explore.Explorer(draw, Layout([["trace"]], [2]), {"top": top})


def test_an_error_shows_in_the_panel_and_the_next_move_recovers():
    explorer = fragile()
    description = repr(explorer)
    explorer.set(top=0)
    assert "ZeroDivisionError" in sent(explorer).error
    assert repr(explorer) == description
    assert line(explorer.panels["trace"], "simulated")[1].tolist() == [0, 5, 1]
    assert explorer.panels["trace"].get_ylim() == (0, 15)
    explorer.set(top=4)
    assert (explorer.error, explorer.draws, sent(explorer).error) == (None, 0.25, "")


def test_names_stay_text_in_the_frame():
    names = ['<b a="', "$5-$10"]
    frame = sent(explore.powers(MarkovChain(np.eye(2), names)))
    svg = ElementTree.fromstring(f'<svg xmlns:xlink="x">{frame.svg}</svg>')
    assert set(names) <= {text.text for text in svg.iter("text")}
    assert names[0] in frame.alt


def test_a_frame_keeps_the_style_that_the_explorer_was_made_in():
    with mpl.rc_context({"font.size": 14, "text.color": "#00ff00"}):
        explorer, expected = explore.ar1(), sent(explore.ar1(n=300))
    explorer.set(n=300)
    assert sent(explorer) == expected
    assert "font-size: 14px" in expected.svg
    assert "#00ff00" in expected.svg


def test_the_figure_is_the_same_object_from_move_to_move():
    explorer = explore.gamma()
    figure = explorer.figure
    explorer._repr_mimebundle_()
    explorer.set(m=100)
    assert "100 draws" in figure.description


def test_what_is_drawn_on_a_borrowed_panel_does_not_reach_the_next_frame():
    explorer = explore.gamma()
    explorer.panels["histogram"].xaxis.label.set_text("mine")
    explorer.set(m=100)
    assert sent(explorer) == sent(explore.gamma(m=100))
    assert explorer.panels["histogram"].get_xlabel() == "θ"


def test_a_larger_font_is_larger_beside_the_picture():
    with mpl.rc_context({"font.size": 14}):
        figure = explore.running_mean().figure
    assert figure.get_figwidth() == 8
    figure.draw_without_rendering()
    assert figure.axes[0].get_legend().get_window_extent().y1 <= figure.bbox.y1


def test_typed_values_leave_the_stops_alone_and_a_refusal_holds_back_only_its_control():
    explorer = explore.gamma()
    stops = list(explorer.controls["m"].stops)
    assert enter(explorer, "2.5e2", "7")["texts"] == ("250", "7")
    assert "“half” is not" in enter(explorer, "half", "8")["refusal"]
    assert (explorer.values, explorer.controls["m"].stops) == ({"m": 250, "seed": 8}, stops)


def test_an_interrupted_frame_is_tried_once_more():
    interrupts = []

    def draw(panels, k):
        if interrupts:
            raise interrupts.pop()

    explorer = explore.Explorer(draw, Layout([["a"]], [2]), {"k": controls.whole("k", 0, 0, 9)})
    interrupts.append(KeyboardInterrupt)
    assert explorer.frames_at(("1",))[("1",)].alt == "At k = 1."
    interrupts += [KeyboardInterrupt] * 2
    assert "interrupted" in explorer.frames_at(("2",))[("2",)].error


def test_one_output_holds_the_live_view_and_a_picture():
    data, _ = explore.powers()._repr_mimebundle_()
    assert data.keys() == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}
    assert data["text/plain"].startswith("At h = 2, start = 1. Heatmap")


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_saving_leaves_the_live_picture_as_it_was(tmp_path, suffix, start):
    explorer = explore.ring(step=3)
    before = sent(explorer).svg
    explorer.save(tmp_path / f"ring.{suffix}")
    explorer.reset()
    assert (tmp_path / f"ring.{suffix}").read_bytes().startswith(start)
    assert sent(explorer).svg == before


def test_changing_the_draws_changes_no_later_picture():
    explorer = explore.gamma()
    explorer.draws[:] = 0
    explorer.reset()
    assert "6.023273" in sent(explorer).svg


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"phi": 0.5, "n": 10**12}, "n must be from 50 to 100,000"),
        ({"phi": 1.5}, "from -1 to 1"),
        ({"seed": 0.5}, "whole number"),
        ({"rho": 1}, "no control named rho"),
    ],
)
def test_a_refused_setting_moves_nothing(values, cause):
    explorer = explore.ar1()
    with pytest.raises(ValueError, match=cause):
        explorer.set(**values)
    assert explorer.values == {"phi": -0.6, "n": 1500, "seed": 38}


def test_settings_between_and_beyond_the_stops_are_kept():
    explorer = explore.gamma(m=1234.0, seed=2027)
    assert explorer.values == {"m": 1234, "seed": 2027}


def test_a_start_beyond_the_ring_counts_on_round_it():
    assert "Round the ring, 7 is 3." in repr(explore.settling(size=4, start=7))


@pytest.mark.parametrize(
    ("slider", "stops"),
    [
        (lambda: controls.real("x", 0, -0.3, 0.3, 0.1), [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]),
        (lambda: controls.real("x", 0.05, 0.05, 0.3, 0.1), [0.05, 0.15, 0.25]),
        (lambda: controls.whole("x", 2, 1, 3), [1, 2, 3]),
        (lambda: controls.logarithmic("x", 6, 1, 10), [1, 2, 3, 4, 5, 6, 7, 10]),
        (lambda: controls.state("x", "b", ["b", "a"]), ["b", "a"]),
    ],
)
def test_a_sliders_stops_read_back_from_their_labels(slider, stops):
    slider = slider()
    assert [slider.read([label]) for label in slider.widget.options] == slider.stops == stops


def test_a_very_fine_slider_has_few_stops_but_takes_any_value():
    slider = controls.whole("n", 123_457, 1, 10**9)
    assert (slider.value, len(slider.stops) < 1000) == (123_457, True)


def test_moves_leave_nothing_behind():
    explorer = explore.powers()

    def objects_after(moves):
        for h in range(moves):
            explorer.set(h=h % 100)
        gc.collect()
        return len(gc.get_objects())

    settled = objects_after(100)
    assert objects_after(300) - settled < 100


def test_rerunning_a_cell_closes_only_that_cells_explorers():
    count = (
        "import gc, ipywidgets, matplotlib.figure as f; gc.collect()\n"
        "print(*(sum(isinstance(x, kind) and getattr(x, 'comm', 1) is not None"
        " for x in gc.get_objects()) for kind in (ipywidgets.Widget, f.Figure)))"
    )
    with run_kernel() as kernel:

        def run(code):
            printed = []
            reply = kernel.execute_interactive(
                code,
                output_hook=lambda m: printed.append(m["content"].get("text", "")),
                timeout=120,
            )
            assert reply["content"]["status"] == "ok"
            return "".join(printed).split()

        run("import mclib; kept = mclib.explore.powers()")
        cell = "first = mclib.explore.marginal(); mclib.explore.ring()"
        run(cell)
        once = run(count)
        for _ in range(4):
            run(cell)
        assert run(count) == once
        assert once[1] == "3"
        assert run("print(all(e.widget.comm for e in (kept, first)))") == ["True"]
