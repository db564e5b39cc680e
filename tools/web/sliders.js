// Joins the notebooks' viewer to a page's own sliders, and to frames that were drawn in advance.

import { playWith, viewer } from "../../mclib/live/viewer.js";

const narrow = matchMedia("(max-width: 640px)"); // as in site.css

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Load an explorer's frames, and return a function that makes a packet of some of them. */
async function load(src) {
  const script = document.head.appendChild(make("script", { src }));
  await new Promise((onload, onerror) => Object.assign(script, { onload, onerror }));
  const text = atob(script.frames);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { frames, layers } = await new Response(unzipped).json();
  script.remove();
  const byName = new Map(frames.map((frame) => [JSON.stringify(frame.texts), frame]));
  return (wanted) => ({ layers, frames: wanted.map((texts) => byName.get(JSON.stringify(texts))) });
}

/** A field with no name is one that the page cannot change. */
function field({ name, stops, start, plays }) {
  const input = make("input", { type: "range", max: stops.length - 1, defaultValue: start });
  const output = make("span", { ariaHidden: "true" });
  const text = () => stops[input.value];
  const show = () => {
    input.ariaValueText = output.textContent = text();
  };
  const label = name ? make("label", {}, name, input, output) : "";
  return { text, stops, input, show, label, plays };
}

function playButton({ input }, form) {
  const button = make("button", { type: "button" }, "Play");
  const move = (stop) => {
    input.value = stop;
    form.dispatchEvent(new Event("input"));
    return true;
  };
  const step = () => input.value !== input.max && move(input.valueAsNumber + 1);
  form.addEventListener(
    "reset",
    playWith(button, step, () => move(0)),
  );
  return button;
}

function start(explorer) {
  const settings = JSON.parse(explorer.dataset.explorer);
  const fields = settings.fields.map(field);
  const form = make("form", { autocomplete: "off" }, ...fields.map(({ label }) => label));
  form.append(...fields.filter(({ plays }) => plays).map((played) => playButton(played, form)));
  form.append(make("button", { type: "reset" }, "Reset"));
  const halves = explorer.querySelector(".halves");
  halves.before(form);

  let views = [];
  const refresh = () => {
    for (const { show } of fields) show();
    for (const view of views) view.refresh();
  };
  form.addEventListener("input", refresh);
  form.addEventListener("reset", () => setTimeout(refresh));
  refresh();

  // The still picture stays until the frames are here. A narrow screen shows each column alone.
  const goLive = async () => {
    halves.ariaBusy = "true";
    const packet = await load(settings.frames);
    const [width, height] = settings.size;
    const fold = width * explorer.style.getPropertyValue("--fold");
    const arrange = () => {
      const edges = narrow.matches ? [0, fold, width] : [0, width];
      halves.replaceChildren();
      views = edges.slice(1).map((right, i) => {
        const half = halves.appendChild(make("div", { ariaHidden: i ? "true" : null }));
        const box = [edges[i], 0, right - edges[i], height];
        return viewer(half, box, fields, async (wanted) => packet(wanted));
      });
      refresh();
    };
    narrow.addEventListener("change", arrange);
    arrange();
    halves.ariaBusy = null;
  };
  const nearby = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      nearby.disconnect();
      goLive();
    },
    { rootMargin: "600px" },
  );
  nearby.observe(explorer);
}

document.querySelectorAll("[data-explorer]").forEach(start);
