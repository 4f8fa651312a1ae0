// The sums of workspace/account.py, step for step, so that the mark follows a click without the server.
// The mark that is shown goes with the command, so what is saved is what was seen.

const NOTHING = 1e-4;
const JUDGED = ["own", "learned", "earlier"];
const sum = (values) => values.reduce((total, value) => total + value, 0);
const pointsOf = (verdict) =>
  (verdict.share ?? 0) * verdict.worth * (verdict.kind === "misconception" ? -1 : 1);
const complete = (account) => account.verdicts.length > 0 && account.verdicts.every((v) => v.share !== null);
const awaited = (account) =>
  account.verdicts.filter((verdict) => verdict.kind === "hand" && verdict.share === null);
const some = (lines) => lines.filter((line) => Math.abs(line.points) > NOTHING);
const given = (account, without = []) =>
  account.lines.filter((l) => !["worked out", ...without].includes(l.kind));
const total = (account) =>
  sum(account.verdicts.map(pointsOf)) + sum(account.lines.map((line) => line.points));
const earned = (account) => counted(account, pointsOf);
const full = (account) =>
  counted(account, (verdict) => (verdict.kind === "misconception" ? 0 : verdict.worth));
const ends = (scale) => (scale.lowest_is_best ? [scale.high, scale.low] : [scale.low, scale.high]);

function counted({ verdicts, best_of }, value) {
  const ideas = verdicts
    .filter((verdict) => verdict.kind === "idea")
    .map(value)
    .sort((a, b) => b - a);
  return (
    sum(ideas.slice(0, best_of ?? ideas.length)) + sum(verdicts.filter((v) => v.kind !== "idea").map(value))
  );
}

function snap({ low, high, step }, value) {
  const inside = Math.min(Math.max(value, low), high);
  const stepped = low + Math.floor((inside - low) / step + 0.5 + 1e-9) * step;
  return Number((high - inside <= Math.abs(stepped - inside) ? high : stepped).toFixed(6));
}

function markFor(account, points) {
  const [worst, best] = ends(account.scale);
  return snap(account.scale, worst + (Number(points.toFixed(6)) / full(account)) * (best - worst));
}

function addsUp(account) {
  if (!complete(account) || account.mark === null) return false;
  return !given(account).length || markFor(account, earned(account)) === account.mark;
}

const tellsOf = (flag, line) => Boolean(flag.line) && line.name.startsWith(flag.line);

// As in grading/lines.py: whether a sheet that passes on these flags shows the program's levels.
function verdictsStand(account, flags, names) {
  const told = account.lines.filter((line) => flags.some((flag) => tellsOf(flag, line)));
  return addsUp(account) || markFor(account, total(withLines(account, told, names))) === account.mark;
}

function withLines(account, lines, names) {
  const rules = lines.filter((line) => line.kind === "rule");
  const below = Math.min(earned(account) + sum(rules.map((line) => line.points)), 0);
  const best = {
    name: names.best,
    points: earned(account) - sum(account.verdicts.map(pointsOf)),
    kind: "worked out",
  };
  const floor = { name: names.floor, points: -below, kind: "worked out" };
  return {
    ...account,
    lines: some([best, ...rules, floor, ...lines.filter((line) => JUDGED.includes(line.kind))]),
  };
}

function settled(account, mark, kind, names) {
  if (!complete(account)) return { ...account, lines: [], mark };
  account = withLines(account, given(account), names);
  if (markFor(account, total(account)) === mark) kind = "worked out";
  const [worst, best] = ends(account.scale);
  const points = ((mark - worst) / (best - worst)) * full(account) - total(account);
  return { ...account, lines: some([...account.lines, { name: names[kind], points, kind }]), mark };
}

function followed(account, dropped, names) {
  if (awaited(account).length) {
    const kept = given(account).filter((line) => !dropped.includes(line.name));
    return { ...withLines(account, kept, names), mark: null };
  }
  account = {
    ...account,
    verdicts: account.verdicts.map((verdict) => ({ ...verdict, share: verdict.share ?? 0 })),
  };
  const scored = { ...account, verdicts: account.verdicts.filter((verdict) => verdict.kind !== "hand") };
  const touched = scored.verdicts.length === account.verdicts.length || scored.verdicts.some((v) => v.own);
  const judged =
    account.verdicts.every((verdict) => verdict.own || verdict.kind === "misconception") ||
    (touched && !(NOTHING < earned(scored) && earned(scored) < full(scored) - NOTHING));
  let lines = given(account, judged ? ["learned"] : []).filter((line) => !dropped.includes(line.name));
  const before = total(withLines(account, lines, names));
  let beyond = before - Math.min(Math.max(before, 0), full(account));
  lines = lines.map((line) => {
    if (!JUDGED.includes(line.kind) || line.points * beyond <= 0) return line;
    const cut = Math.abs(line.points) <= Math.abs(beyond) ? line.points : beyond;
    beyond -= cut;
    return { ...line, points: line.points - cut };
  });
  account = withLines(account, lines, names);
  return settled(account, markFor(account, total(account)), "worked out", names);
}

function revised(account, shares, dropped, typed, names) {
  if (Object.keys(shares).length || dropped.length) {
    const verdicts = account.verdicts.map((v) =>
      v.id in shares ? { ...v, share: shares[v.id], own: true } : v,
    );
    account = { ...account, verdicts };
    if (typed === null || complete(account)) account = followed(account, dropped, names);
  }
  if (typed === null || typed === account.mark) return account;
  return settled(withLines(account, given(account, JUDGED), names), typed, "own", names);
}

// What was typed as a mark on the scale, or why it is none.
function readMark(text, scale, label) {
  if (!text?.trim()) return { mark: null };
  const mark = /^\s*-?(\d+[.,]?\d*|[.,]\d+)\s*$/.test(text) ? Number(text.replace(",", ".")) : NaN;
  if (Number.isNaN(mark)) return { mark: null, problem: `“${text}” is not a number.` };
  if (mark < scale.low || mark > scale.high)
    return { mark: null, problem: `${mark} is outside the scale, ${label}.` };
  if (Math.abs(snap(scale, mark) - mark) > 1e-6) {
    return {
      mark: null,
      problem: `Your scale goes in steps of ${scale.step}. Change the mark, or the step under Scale.`,
    };
  }
  return { mark };
}
