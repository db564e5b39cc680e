"""Record the README's animation from a real drag in JupyterLab.

python -m tools.record_slider
"""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from tools.lab import jupyterlab, launch, sliders

RECORDING = Path(__file__).parents[1] / "docs" / "slider.gif"
FRAMES = 24


def main() -> None:
    frames = []
    with (
        TemporaryDirectory() as folder,
        launch() as browser,
        jupyterlab(browser, Path(folder), (1300, 1000)) as lab,
        lab.run(["import mclib; mclib.explore.gamma(m=10)"]) as page,
    ):
        page.locator("svg[role=img]").wait_for()
        _, handle, output = next(sliders(page))
        track, picture, panel = (
            output.locator(part).first.bounding_box()
            for part in (".noUi-base", "svg[role=img]", ".widget-vbox")
        )
        handle.hover()
        page.mouse.down()
        for frame in range(FRAMES):
            page.mouse.move(track["x"] + track["width"] * frame / (FRAMES - 1), track["y"])
            page.wait_for_timeout(300)
            shot = page.screenshot(clip=panel | {"width": picture["width"]})
            frames.append(Image.open(BytesIO(shot)).convert("RGB"))
    durations = [700, *[170] * (FRAMES - 2), 1500]
    frames[0].save(RECORDING, save_all=True, append_images=frames[1:], duration=durations, loop=0)


if __name__ == "__main__":
    main()
