// Shows the frames that Python drew. It computes nothing.

/** Keep `element` showing the frame for the text in `fields`. */
function viewer(element, { size, fields }) {
  element.classList.add("mclib-viewer");
  element.innerHTML = `<p></p><svg role="img" viewBox="0 0 ${size.join(" ")}"></svg>`;
  const [notice, svg] = element.children;
  // A page has one set of ids, and a clip path in a hidden tab would clip nothing here.
  const scope = Math.random().toString(36).slice(2);
  const frames = new Map();
  const keyNow = () => JSON.stringify(fields.map((field) => field.text()));
  let trail = []; // the keys visited since the one on show
  let shown = { layers: [] };

  function say(text) {
    if (text) notice.role = "alert";
    else notice.removeAttribute("role");
    if (notice.textContent !== text) notice.textContent = text;
  }

  function paint(frame) {
    say(frame.error);
    if (frame.error) return;
    while (svg.children.length > frame.layers.length) svg.lastChild.remove();
    frame.layers.forEach((layer, i) => {
      if (!svg.children[i]) svg.insertAdjacentHTML("beforeend", "<g></g>");
      if (layer === shown.layers[i]) return;
      svg.children[i].innerHTML = layer.replace(/( id="|href="#|="url\(#|: url\(#)/g, `$1${scope}`);
    });
    svg.ariaLabel = frame.alt;
    shown = frame;
  }

  function refresh() {
    const key = keyNow();
    trail = [...trail.filter((visited) => visited !== key), key];
    const newest = trail.findLastIndex((visited) => frames.has(visited));
    if (newest >= 0) {
      paint(frames.get(trail[newest]));
      trail = trail.slice(newest);
    }
    svg.ariaBusy = String(!frames.has(key));
  }

  function receive(packet) {
    frames.clear();
    for (const { key, layers, ...words } of packet.frames) {
      frames.set(JSON.stringify(key), { layers: layers.map((i) => packet.layers[i]), ...words });
    }
    refresh();
  }

  return { refresh, receive, say };
}

/** ipywidgets leaves its sliders and Play buttons with no names for a screen reader. */
function nameControls(bar) {
  for (const slider of bar.querySelectorAll(".widget-slider")) {
    const name = slider.querySelector("label").textContent;
    const readout = slider.querySelector(".widget-readout");
    const handle = slider.querySelector(".noUi-handle");
    Object.assign(handle, { ariaLabel: name, ariaValueText: readout.textContent });
    Object.assign(readout, { role: "textbox", ariaLabel: `Type ${name}` });
  }
  for (const box of bar.querySelectorAll(".widget-text input")) box.ariaLabel = box.title;
  bar.querySelectorAll(".widget-play button").forEach((button, i) => {
    button.ariaLabel = ["Play or pause", "Stop", "Repeat"][i % 3];
  });
}

/** Send what is typed over a slider's value to Python, which reads it. */
function takeTyping(bar, fields, send, signal) {
  const onEnter = (event) => {
    if (event.key !== "Enter" || !event.target.matches(".widget-readout")) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.blur();
  };
  const onLeave = ({ target }) => {
    if (!target.matches(".widget-readout")) return;
    const field = fieldAt(bar, fields, target);
    const text = target.textContent.trim();
    target.textContent = field.text();
    if (text !== field.text()) send(fields.map((f) => (f === field ? text : f.text())));
  };
  bar.addEventListener("keydown", onEnter, { signal });
  bar.addEventListener("focusout", onLeave, { signal });
}

function fieldAt(bar, fields, element) {
  const place = [...bar.querySelectorAll(".widget-slider")].findIndex((s) => s.contains(element));
  return fields.filter((field) => field.stops())[place];
}

async function render({ model, el, signal }) {
  const manager = model.widget_manager;
  const settings = model.get("settings");
  const widgets = await Promise.all(settings.fields.map((id) => manager.get_model(id)));
  const fields = widgets.map((widget) => {
    const stops = () => widget.get("_options_labels");
    return { stops, text: () => stops()?.[widget.get("index")] ?? widget.get("value") };
  });
  const view = viewer(el, { ...settings, fields });

  // ipywidgets notices a restart, but not a kernel that crashed or was shut down.
  const isGone = ({ comm_live, model_id }) =>
    !comm_live || manager.kernel === null || manager.kernel?.hasComm(model_id) === false;
  const follow = () => (widgets.some(isGone) ? view.say(settings.asleep) : view.refresh());
  for (const widget of widgets) {
    widget.on("change comm_live_update", follow);
    signal.addEventListener("abort", () => widget.off(null, follow));
  }
  model.on("change:latest", () => view.receive(model.get("latest")));
  model.on("msg:custom", ({ refusal }) => view.say(refusal));
  view.receive(model.get("latest"));

  // The controls can be reached only once this view has its place beside them.
  const names = new MutationObserver(() => nameControls(el.previousElementSibling));
  const placed = new ResizeObserver(() => {
    const bar = el.previousElementSibling;
    if (!bar) return;
    placed.disconnect();
    nameControls(bar);
    names.observe(bar, { childList: true, subtree: true });
    takeTyping(bar, fields, (typed) => model.send({ typed }), signal);
  });
  placed.observe(el);
}

export default { render };
