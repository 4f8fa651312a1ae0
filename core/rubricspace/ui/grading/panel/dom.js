// Users' text reaches the page only as text nodes. `html` takes what the server has escaped.

function element(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag || "div");
  made.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key === "html") made.innerHTML = value;
    else if (key.startsWith("aria-") || key === "role" || key === "style") made.setAttribute(key, value);
    else made[key] = value;
  }
  fill(made, ...made.childNodes, ...children);
  return made;
}

const RESEND = 2500; // milliseconds after which a request that has no answer is sent again
const newId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");
const fill = (parent, ...children) => parent.replaceChildren(...children.flat().filter(Boolean));
const figure = (value) => String(Number(value.toFixed(2)) + 0);
const signed = (value) => (value < 0 ? "−" : "+") + figure(Math.abs(value));
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// A button that acts once for a double click: its second click might land on the next student.
function button(name, label, action, { key, ...properties } = {}) {
  const onclick = (event) => event.detail > 1 || action();
  const hint = key && element("kbd", { "aria-hidden": true }, key);
  return element(`button${name}`, { type: "button", onclick, ...properties }, label, hint);
}

// A button for moving on, which may be clicked as fast as one likes.
const mover = (label, action, properties) =>
  Object.assign(button("", label, action, properties), { onclick: action });
