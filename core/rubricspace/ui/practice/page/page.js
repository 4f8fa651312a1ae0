// The students' page. One loop talks to the server, a request at a time, so that replies come in order.
// The box is filled once, when a student signs in. No reply ever changes it after that.

import { Seat, Slot, Writing, randomId } from "/store.js";
import { $, clearStudent, setText, showFeedback, showTask } from "/view.js";

const TIMEOUT = 15_000; // milliseconds for a reply
const RETRY = 2000;
const KEEP_EVERY = 60_000; // for sending the server what is typed and not submitted
const FINAL = ["no_text", "too_long", "too_many"]; // refusals that sending again will not change

let task = { stamp: "" }; // assignment, pause, say
let seat;
let student = null; // ticket, writing, isOpen, state, stamp, keptAt, delay, awaited
let connection = ""; // the key of the phrase about it, if anything is wrong
let wake = () => {};
let isWoken = false;

function hurry() {
  isWoken = true;
  wake();
}

async function call(action, body, keepalive = false) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT);
  try {
    const response = await fetch(`/api/${action}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ assignment: task.assignment, ...body }, (_, value) => value?.toWellFormed?.() ?? value),
      signal: abort.signal,
      keepalive,
    });
    const reply = await response.json();
    if (["closed", "failed"].includes(reply.refused)) connection = reply.refused;
    else if (action === "state" || connection === "offline") connection = "";
    return reply;
  } catch {
    if (connection !== "closed") connection = "offline"; // the server goes soon after it closes
    return { refused: "offline" };
  } finally {
    clearTimeout(timer);
  }
}

// Signing in and out

function sit(ticket) {
  student = { ticket, writing: new Writing(task.assignment, ticket.writer), stamp: "", keptAt: Date.now() };
}

let attempt = {}; // the same request again has the same token, so a lost reply makes no second writer

async function knock(action, fields) {
  const key = JSON.stringify(fields.code ?? fields.name);
  if (attempt.isBusy) return;
  attempt = { key, token: attempt.key === key ? attempt.token : randomId(), isBusy: true };
  const [{ token }, ownDevice] = [attempt, $("own-device").checked];
  const reply = await call(action, { ...fields, token, own_device: ownDevice });
  attempt = reply.refused ? { key, token } : {};
  $("namesake").hidden = reply.refused !== "known_name";
  setText("door-message", reply.refused && !connection ? task.say[reply.refused] : "");
  if (!reply.refused) sit(seat.take(token, reply.writer, reply.code ?? "", ownDevice));
  hurry();
  draw();
}

// The screen is cleared at once. The token lasts until it has handed over what the server lacks.
async function signOut() {
  const leaving = student;
  student = null;
  seat.leave(leaving.ticket);
  clearStudent();
  setText("door-message", task.say.signed_out);
  draw();
  await deliver(leaving, leaving.isOpen);
  call("leave", { token: leaving.ticket.token }, true);
  if (!student && !leaving.writing.isSaved) setText("door-message", task.say.left_here);
}

function checkSeat() {
  if (student && !seat.holds(student.ticket)) signOut();
  return student !== null;
}

// Talking to the server

async function deliver(who, withTyped) {
  const { writing, ticket } = who;
  who.delay = "";
  for (let draft; (draft = writing.now.outbox[0]); ) {
    writing.meet(draft.text);
    const { refused } = await call("draft", { token: ticket.token, command: draft.id, text: draft.text });
    if (refused && !FINAL.includes(refused)) {
      who.delay = ["too_fast", "failed"].includes(refused) ? refused : "unsent";
      break;
    }
    writing.settle(draft, !refused);
    if (who === student) setText("refusal", refused ? task.say[refused] : "");
  }
  const { text } = writing.now;
  if (!withTyped || text === null) return;
  who.keptAt = Date.now();
  writing.meet(text);
  if (!(await call("keep", { token: ticket.token, text })).refused) writing.kept(text);
}

async function exchange() {
  const who = checkSeat() ? student : null;
  if (who?.isOpen) await deliver(who, Date.now() - who.keptAt > KEEP_EVERY);
  const reply = await call("state", { token: who?.ticket.token, task: task.stamp, feedback: who?.stamp, opening: !who?.isOpen });
  if (reply.task) {
    showTask((task = reply.task).say);
    if (!seat && (seat = new Seat(task.assignment, task.pause)).ticket) sit(seat.ticket);
  }
  if (who !== student) return 0;
  if (reply.refused) return connection === "closed" ? 3 * RETRY : RETRY;
  if (who && !reply.student) signOut();
  else if (who) receive(who, reply.student);
  return who?.writing.now.outbox.length ? (who.delay ? RETRY : 0) : reply.wait * 1000;
}

function receive(who, state) {
  who.state = state;
  if (!who.isOpen) {
    $("text").value = who.writing.open(state.text);
    who.isOpen = true;
  }
  if (!state.feedback) return;
  who.stamp = state.feedback.stamp;
  draw(); // a map needs its place to be visible
  showFeedback(state.feedback);
  if (who.awaited && !state.is_waiting && document.activeElement !== $("text")) $("status").scrollIntoView({ behavior: "smooth" });
  who.awaited &&= state.is_waiting;
}

async function run() {
  for (;;) {
    isWoken = false;
    const wait = await exchange().catch((error) => (console.error(error), RETRY));
    draw();
    if (!isWoken) await new Promise((resolve) => setTimeout((wake = resolve), wait));
  }
}

function draw() {
  if (!task.say) return;
  const { say } = task;
  setText("connection", say[connection || (Slot.failed ? "no_storage" : "")] ?? "");
  $("outside").hidden = student !== null;
  $("inside").hidden = !student?.isOpen;
  if (!student?.isOpen) return;
  const { state, ticket, delay, writing } = student;
  const { outbox, other } = writing.now;
  setText("whose", state.name);
  setText("own-code", ticket.code);
  setText("other-text", other);
  setText("submit", state.drafts ? say.again : say.submit);
  setText("status", outbox.length ? say[delay || (connection ? "unsent" : "sending")] : state.status);
  $("new-code").hidden = !ticket.code;
  $("other").hidden = !other;
  $("submit").disabled = connection === "closed";
  $("feedback").classList.toggle("outdated", Boolean(outbox.length || state.is_waiting));
}

// What the student does

function onSubmit(id, action) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

onSubmit("enter", () => knock("enter", { code: $("code").value }));
onSubmit("begin", () => knock("begin", { name: $("name").value }));
$("namesake").onclick = () => knock("begin", { name: $("name").value, is_namesake: true });
onSubmit("form", () => {
  if (!checkSeat()) return;
  const text = $("text").value;
  const refused = !text.trim() ? "no_text" : [...text.trim()].length > task.limit ? "too_long" : "";
  setText("refusal", task.say[refused] ?? "");
  if (refused) return;
  student.writing.submit(text);
  student.writing.change({ other: "" });
  student.awaited = true;
  hurry();
  draw();
});
$("form").addEventListener("input", () => student?.writing.change({ text: $("text").value }));
$("noted").onclick = () => checkSeat() && (seat.forgetCode(student.ticket), draw());
$("not-you").onclick = $("leave").onclick = () => student && signOut();

// The seat is checked before it is touched: a computer that wakes from sleep must not count as activity.
for (const type of ["keydown", "pointerdown", "input", "wheel"]) {
  addEventListener(type, () => checkSeat() && seat.touch(), { capture: true, passive: true });
}
setInterval(checkSeat, 1000);
addEventListener("storage", ({ key }) => {
  if (!checkSeat() || !student.isOpen || key !== student.writing.slot.key) return;
  const { text } = student.writing.now; // typed in another tab
  if (text !== null && text !== $("text").value) $("text").value = text;
  draw();
});
addEventListener("online", hurry);
addEventListener("offline", hurry);
addEventListener("pageshow", checkSeat);
document.addEventListener("visibilitychange", () => {
  if (!checkSeat() || !document.hidden) return hurry();
  // A school computer may wipe the browser's storage when the student logs off.
  const { text } = student.writing.now;
  if (!student.isOpen || text === null) return;
  student.writing.meet(text);
  call("keep", { token: student.ticket.token, text }, text.length <= task.limit);
});

run();
