// Lines up two versions of a file, and the words of two versions of a line.
"use strict";

const TOKEN = /\/\/.*|\/\*.*?(?:\*\/|$)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\s+|[^]/gu;
// Past this many pairs of lines or words, they are set side by side in order.
const MOST_PAIRS = 250000;

const tokensOf = (line) => line.match(TOKEN) ?? [];

function linesOf(text) {
  const lines = (text ?? "").replace(/^\uFEFF/, "").split(text?.includes("\n") ? /\r?\n/ : "\r");
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

// The ascending pairs [i, j] of indices with the greatest total score.
function bestPairs(n, m, score) {
  if (n * m > MOST_PAIRS) return [];
  const best = Array.from({ length: n + 1 }, () => new Float32Array(m + 1));
  for (let i = n - 1; i >= 0; i--)
    for (let j = m - 1; j >= 0; j--)
      best[i][j] = Math.max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + score(i, j));
  const pairs = [];
  for (let i = 0, j = 0; i < n && j < m; ) {
    if (best[i][j] === best[i + 1][j]) i++;
    else if (best[i][j] === best[i][j + 1]) j++;
    else pairs.push([i++, j++]);
  }
  return pairs;
}

// Patience diff's anchors: the longest ascending run of lines that each side has just once.
function anchors(before, after) {
  const uniqueIn = (lines) => {
    const places = new Map();
    lines.forEach((line, at) => places.set(line, places.has(line) ? null : at));
    return places;
  };
  const inAfter = uniqueIn(after);
  const tails = [];
  for (const [line, i] of uniqueIn(before)) {
    const j = inAfter.get(line) ?? null;
    if (i === null || j === null) continue;
    const length = tails.findLastIndex((tail) => tail.j < j) + 1;
    tails[length] = { i, j, previous: tails[length - 1] };
  }
  const pairs = [];
  for (let link = tails.at(-1); link; link = link.previous) pairs.push([link.i, link.j]);
  return pairs.reverse();
}

function similarPairs(before, after) {
  const wordsOf = (line) => new Set(line.match(/\w+/g));
  const [old, now] = [before.map(wordsOf), after.map(wordsOf)];
  return bestPairs(before.length, after.length, (i, j) => {
    if (before[i] === after[j]) return 1;
    let shared = 0;
    for (const word of old[i]) shared += now[j].has(word);
    const likeness = (2 * shared) / (old[i].size + now[j].size);
    return likeness > 0.3 ? 0.9 * likeness : 0;
  });
}

// Rows of {old, now, changed}: an index into each side's lines, or null where it has none.
function alignLines(before, after) {
  const rows = [];
  let [i, j] = [0, 0];
  const advanceTo = (oldEnd, nowEnd) => {
    while (i < oldEnd || j < nowEnd) {
      const [old, now] = [i < oldEnd ? i++ : null, j < nowEnd ? j++ : null];
      rows.push({ old, now, changed: before[old] !== after[now] });
    }
  };
  for (const [oldEnd, nowEnd] of [...anchors(before, after), [before.length, after.length]]) {
    const [oldBase, nowBase] = [i, j];
    for (const [a, b] of similarPairs(before.slice(i, oldEnd), after.slice(j, nowEnd))) {
      advanceTo(oldBase + a, nowBase + b);
      advanceTo(i + 1, j + 1);
    }
    advanceTo(oldEnd, nowEnd);
    advanceTo(Math.min(i + 1, before.length), Math.min(j + 1, after.length));
  }
  return rows;
}

// For each side, the indices of the tokens that the other side has too. Nothing if the lines have so
// little in common that marking the rest would be noise.
function sharedTokens(old, now) {
  const pairs = bestPairs(old.length, now.length, (i, j) =>
    old[i] === now[j] ? old[i].trim().length + 0.25 : 0,
  );
  const sharedWords = pairs.filter(([i]) => /\w/.test(old[i]));
  if (!sharedWords.length) return [];
  return [0, 1].map((side) => new Set(pairs.map((pair) => pair[side])));
}
