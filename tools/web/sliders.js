// Joins the notebooks' viewer to a page's own sliders, and to frames that were drawn in advance.

import { playWith, viewer } from "../../mclib/live/viewer.js";
import { carriedBy, make } from "./dom.js";

const narrow = matchMedia("(max-width: 640px)"); // as in site.css

/** Load an explorer's frames, and return a function that makes a packet of some of them. */
async function load(src) {
  const { frames, layers } = JSON.parse(await carriedBy(src));
  const byName = new Map(frames.map((frame) => [JSON.stringify(frame.texts), frame]));
  return (wanted) => ({ layers, frames: wanted.map((texts) => byName.get(JSON.stringify(texts))) });
}

/** Browsers move a slider as soon as a finger lands, before they know that it means to scroll. */
function ignoreScrolling(input) {
  let before;
  input.onpointerdown = () => {
    before = input.value;
  };
  input.onpointercancel = () => {
    input.value = before;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
}

function slider({ name, stops, start }) {
  const input = make("input", { type: "range", max: stops.length - 1, defaultValue: start });
  const output = make("span", { ariaHidden: "true" });
  ignoreScrolling(input);
  const display = () => {
    input.ariaValueText = output.textContent = stops[input.value];
  };
  return { input, display, label: make("label", {}, name, input, output) };
}

/** A choice of matrices, which fills in the explorer's table. */
function matrices({ name, stops, tables }, explorer) {
  const input = make("select", {}, ...stops.map((stop, i) => new Option(stop, i)));
  const display = () =>
    explorer.querySelectorAll("td").forEach((cell, i) => {
      cell.textContent = tables[input.value][i];
    });
  return { input, display, label: make("label", {}, name, input) };
}

function playButton({ input }, form) {
  const button = make("button", { type: "button" }, "Play");
  const move = (stop) => {
    input.value = stop;
    form.dispatchEvent(new Event("input"));
    return true;
  };
  const step = () => input.value !== input.max && move(input.valueAsNumber + 1);
  const stop = playWith(button, step, () => move(0));
  form.addEventListener("reset", stop);
  return button;
}

/** Open on the settings in the page's address. Returns a function that writes them back there. */
function followAddress(id, fields, link) {
  const given = new URLSearchParams(location.search);
  for (const { name, stops, input } of fields) {
    const stop = stops.indexOf(given.get(`${id}.${name}`));
    if (stop >= 0) input.value = stop;
  }
  const address = () => {
    const url = new URL(location.href);
    for (const { name, stops, start, text } of fields) {
      if (text() === stops[start]) url.searchParams.delete(`${id}.${name}`);
      else url.searchParams.set(`${id}.${name}`, text());
    }
    url.hash = id;
    link.href = url;
    return url;
  };
  address();
  return () => history.replaceState(history.state, "", address());
}

function start(explorer, place) {
  explorer.id = `explorer-${place + 1}`;
  const settings = JSON.parse(explorer.dataset.explorer);
  const fields = settings.fields.map((field) => {
    const parts = (field.tables ? matrices : slider)(field, explorer);
    return { ...field, ...parts, text: () => field.stops[parts.input.value] };
  });
  const form = make("form", { autocomplete: "off" }, ...fields.map(({ label }) => label));
  const link = make("a", { title: "The address of this picture, as it is now" }, "Link");
  const plays = fields.filter(({ plays }) => plays).map((played) => playButton(played, form));
  form.append(make("span", {}, ...plays, make("button", { type: "reset" }, "Reset"), link));
  const halves = explorer.querySelector(".halves");
  halves.before(form);

  let views = [];
  let timer;
  const remember = followAddress(explorer.id, fields, link);
  const refresh = () => {
    for (const { display } of fields) display();
    for (const view of views) view.refresh();
  };
  const moved = () => {
    refresh();
    clearTimeout(timer);
    timer = setTimeout(remember, 200); // browsers limit how often the address may change
  };
  form.addEventListener("input", moved);
  form.addEventListener("pointerup", () => setTimeout(remember));
  form.addEventListener("reset", () => setTimeout(moved));
  refresh();

  // A narrow screen shows each column alone.
  function arrange(packet) {
    const [width, height] = settings.size;
    const fold = width * explorer.style.getPropertyValue("--fold");
    const edges = narrow.matches && fold < width ? [0, fold, width] : [0, width];
    halves.replaceChildren();
    views = edges.slice(1).map((right, i) => {
      const half = halves.appendChild(make("div", { ariaHidden: i ? "true" : null }));
      const box = [edges[i], 0, right - edges[i], height];
      return viewer(half, box, fields, async (wanted) => packet(wanted));
    });
    refresh();
  }

  // The still picture stays, dimmed, until the frames are here.
  async function goLive() {
    const retry = make("button", { type: "button", onclick: goLive }, "Try again");
    explorer.querySelector(".failure")?.remove();
    halves.ariaBusy = "true";
    const packet = await load(settings.frames).catch(() => null);
    form.inert = !packet;
    if (!packet) {
      const words = "The pictures for these sliders did not load. ";
      return form.before(make("p", { className: "failure", role: "alert" }, words, retry));
    }
    narrow.addEventListener("change", () => arrange(packet));
    arrange(packet);
    halves.ariaBusy = null;
  }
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
