// Draws the page. Users' words are set as text, but for the feedback, which the server has escaped.

export const $ = (id) => document.getElementById(id);
let shown = { html: "", maps: "" };

export function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text; // a screen reader repeats whatever is set
}

export function showTask(say) {
  for (const element of document.querySelectorAll("[data-say]")) element.textContent = say[element.dataset.say];
  document.documentElement.lang = say.language;
  document.title = say.title;
  $("source").hidden = !say.source_text;
  document.querySelector("main").hidden = false;
}

export function showFeedback({ html = "", maps = [] }) {
  const next = { html, maps: JSON.stringify(maps) };
  if (next.html !== shown.html) $("result").innerHTML = html;
  const isSameMap = next.maps === shown.maps;
  shown = next;
  if (isSameMap) return;
  const buttons = maps.map((part, at) =>
    Object.assign(document.createElement("button"), { textContent: part.name, onclick: () => showMap(part, at) }),
  );
  $("parts").replaceChildren(...(maps.length > 1 ? buttons : []));
  showMap(maps[0] ?? { advice: [""] }, 0);
}

let disposeMap;

async function showMap({ advice: [verdict, ...steps], data }, at) {
  [...$("parts").children].forEach((button, index) => button.setAttribute("aria-pressed", index === at));
  setText("verdict", verdict);
  $("advice").replaceChildren(...steps.map((step) => Object.assign(document.createElement("li"), { textContent: step })));
  disposeMap?.();
  const host = document.createElement("div");
  $("map").replaceChildren(host);
  if (!data) return;
  const { default: draw } = await import("/map.js"); // large, so it is fetched only for a map
  const root = host.attachShadow({ mode: "open" });
  const style = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "/map.css" });
  style.onload = () => host.isConnected && (disposeMap = draw({ data, parentElement: root }));
  root.append(style);
}

// Nothing of one student may be left for the next, not even in a box's undo history.
export function clearStudent() {
  const box = $("text").cloneNode();
  box.value = "";
  $("text").replaceWith(box);
  for (const id of ["whose", "own-code", "other-text", "status", "refusal"]) setText(id, "");
  for (const id of ["code", "name"]) $(id).replaceWith(Object.assign($(id).cloneNode(), { value: "" }));
  $("own-device").checked = false;
  $("namesake").hidden = true;
  showFeedback({});
}
