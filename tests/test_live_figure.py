"""The mechanism that all explorers share."""

import gc
from xml.etree import ElementTree

import numpy as np
import pytest
from jupyter_client.manager import run_kernel
from numpy.testing import assert_allclose

from mclib import MarkovChain, explore, plot
from mclib.live import controls
from mclib.live.layout import Layout
from tests.marks import line


def fragile():
    def draw(panels, top):
        plot.trace([0, top, 1], limits=(0, 10), ax=panels["trace"])
        return np.array([1 / top])

    top = controls.whole("top", 5, 0, 10)
    return explore.Explorer(draw, Layout([["trace"]], [2]), {"top": top})


def test_an_error_shows_in_the_panel_and_the_next_move_recovers():
    explorer = fragile()
    picture, description = explorer.html, repr(explorer)
    explorer.set(top=0)
    assert "ZeroDivisionError" in explorer.html
    assert explorer.html.endswith(picture)
    assert repr(explorer) == description
    assert line(explorer.panels["trace"], "simulated")[1].tolist() == [0, 5, 1]
    explorer.set(top=4)
    assert (explorer.error, explorer.draws) == (None, 0.25)
    assert "alert" not in explorer.html


def test_the_frame_puts_a_point_where_matplotlib_would():
    explorer = fragile()
    svg = ElementTree.fromstring(explorer.html)
    drawn = np.array(svg.find("svg/path").get("d").removeprefix("M").split(), dtype=float)
    x, y = explorer.panels["trace"].transData.transform([(1, 0), (2, 5), (3, 1)]).T
    assert_allclose(drawn.reshape(-1, 2), np.c_[x, explorer.figure.bbox.height - y], atol=0.06)


def test_the_frame_puts_ticks_where_matplotlib_would():
    explorer = explore.running_mean()  # its m axis is logarithmic
    texts = {text.text: text for text in ElementTree.fromstring(explorer.html).iter("text")}
    x, y = explorer.panels["mean"].transData.transform((1000, 8))
    assert float(texts["1,000"].get("x")) == pytest.approx(x, abs=0.06)
    assert float(texts["8"].get("y")) == pytest.approx(explorer.figure.bbox.height - y, abs=5)


def test_the_frame_colours_each_cell_as_matplotlib_would():
    explorer = explore.powers([[0, 1], [0.5, 0.5]], h=1)
    cells = ElementTree.fromstring(explorer.html).findall("svg/g/path")
    lightness = [sum(bytes.fromhex(cell.get("fill")[1:])) for cell in cells]
    corners = [tuple(map(float, cell.get("d")[1:].partition("H")[0].split())) for cell in cells]
    darkest = corners[np.argmin(lightness)]
    assert darkest == (max(x for x, _ in corners), min(y for _, y in corners))  # top right


def test_names_stay_text_in_the_frame():
    names = ['<b a="', "$5-$10"]
    svg = ElementTree.fromstring(explore.powers(MarkovChain(np.eye(2), names)).html)
    assert set(names) <= {text.text for text in svg.iter("text")}
    assert names[0] in svg.get("aria-label")


def test_one_output_holds_the_live_view_and_a_picture():
    data, _ = explore.powers()._repr_mimebundle_()
    assert data.keys() == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}
    assert data["text/plain"].startswith("At h = 2, start = 1. Heatmap")


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_saving_leaves_the_live_picture_as_it_was(tmp_path, suffix, start):
    explorer = explore.ring(step=3)
    before = explorer.html
    explorer.save(tmp_path / f"ring.{suffix}")
    explorer.reset()
    assert (tmp_path / f"ring.{suffix}").read_bytes().startswith(start)
    assert explorer.html == before


def test_changing_the_draws_changes_no_later_picture():
    explorer = explore.gamma()
    explorer.draws[:] = 0
    explorer.reset()
    assert "6.023273" in explorer.html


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


def test_a_smaller_ring_brings_the_start_with_it():
    explorer = explore.settling(size=9, start=8)
    explorer.controls["size"].widget.value = 4
    assert (explorer.values["start"], explorer.error) == (4, None)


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
