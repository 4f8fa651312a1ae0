// The kinds of box. Each has a `node`, and shows a text. It calls `typed` with a new one, and `done` to save.

function textInput({ kind, label, placeholder, rows }, typed, done) {
  const area = kind === "text";
  const properties = { "aria-label": label, placeholder, dir: "auto", oninput: () => typed(node.value) };
  const node = element(area ? "textarea" : "input", properties);
  if (area) ((node.rows = Math.max(rows, 2)), node.style.setProperty("--rows", rows));
  if (kind === "number") node.inputMode = "decimal";
  node.onkeydown = (event) =>
    event.key === "Enter" && !event.isComposing && (!area || event.ctrlKey || event.metaKey) ? done() : true;
  return { node, show: (text) => node.value === text || (node.value = text) };
}

function choice({ kind, label, options }, typed, done) {
  const chosen = ({ target }) => (typed(target.value), done());
  if (kind === "select") {
    const entries = options.map(([value, name]) => element("option", { value }, name));
    const node = element("select", { "aria-label": label, onchange: chosen }, entries);
    return { node, show: (text) => node.value === text || (node.value = text) };
  }
  const inputs = options.map(([value]) =>
    element("input", { type: "radio", name: label, value, onchange: chosen }),
  );
  const labels = options.map(([, name, caption], index) =>
    element("label.option", {}, inputs[index], element("span", {}, name, element("span.quiet", {}, caption))),
  );
  const node = element("", { role: "radiogroup", "aria-label": label }, labels);
  return { node, show: (text) => inputs.forEach((input) => (input.checked = input.value === text)) };
}

// Its text is JSON: a name, points and a description for each level.
function levels(box, typed, done) {
  const node = element(".levels");
  const titles = ["Name", "Points", "Description"];
  let [rows, shown] = [[], null];
  const changed = () => typed((shown = JSON.stringify(rows)));
  const set = (next, focus) => {
    rows = next;
    changed();
    draw();
    if (focus === undefined) done();
    else node.querySelectorAll(".level")[focus].firstChild.focus();
  };
  const row = (cells, index) => {
    const inputs = titles.map((title, at) =>
      element("input", {
        "aria-label": `${title} of level ${index + 1}`,
        placeholder: at === 2 ? "What earns it (optional)" : title,
        value: cells[at],
        inputMode: at === 1 ? "decimal" : "text",
        oninput: ({ target }) => ((cells[at] = target.value), changed()),
      }),
    );
    const remove = () => set(rows.filter((each) => each !== cells));
    return element(
      ".level",
      {},
      inputs,
      button(".link.remove", "✕", remove, { "aria-label": `Remove level ${index + 1}` }),
    );
  };
  const draw = () => {
    node.classList.toggle("own", rows.length > 0);
    const standard = element(
      "span.quiet",
      {},
      box.options.map(([name, points]) => `${name} ${points}`).join(" · "),
    );
    const actions = rows.length
      ? [
          button(".link", "Add a level", () => set([...rows, ["", "", ""]], rows.length)),
          button(".link", "Use the standard levels", () => set([])),
        ]
      : [
          standard,
          button(".link", "Change", () =>
            set(
              box.options.map((cells) => [...cells]),
              0,
            ),
          ),
        ];
    fill(node, rows.map(row), element(".actions", {}, actions));
  };
  let standard = "";
  const show = (text) => {
    const next = JSON.stringify(JSON.parse(text));
    if (next === shown && (rows.length || standard === String(box.options))) return;
    [rows, shown, standard] = [JSON.parse(next), next, String(box.options)];
    draw();
  };
  const isWhole = (text) => JSON.parse(text).every(([name, points]) => name.trim() && points.trim());
  return { node, show, isWhole };
}

const KINDS = { radio: choice, select: choice, levels };
