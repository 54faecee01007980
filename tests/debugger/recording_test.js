// The timeline and its file format, without a browser.
import assert from "node:assert/strict";
import { Blob } from "node:buffer";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { keep, recall } from "../../web/src/debugger/keepsake.js";
import { readRecording, writeRecording } from "../../web/src/debugger/recording.js";
import { Timeline } from "../../web/src/debugger/timeline.js";

const sample = readFileSync(new URL("version-1.recording.json", import.meta.url), "utf8");
const read = (contents) => readRecording(new Blob([contents]), "run.json");
const state = ({ outline, statuses, board, tables, records }) =>
  structuredClone({ outline, statuses, board, tables, records });

function altered(change) {
  const data = JSON.parse(sample);
  change(data);
  return JSON.stringify(data);
}

test("the sample of version 1 opens, with each moment's state", async () => {
  const timeline = await read(sample);
  const seen = (position) => {
    const { outline, statuses, board } = timeline.at(position);
    const running = outline.filter((_, index) => statuses[index] === "running");
    return [running.at(-1)?.label, board.get("0 distance").text, board.get("0 arrows").text];
  };
  assert.equal(timeline.agent, "guard 1");
  assert.deepEqual(seen(timeline.last), ["chase", "9.25", "2"]);
  assert.deepEqual(seen(2), ["walk", "40", "3"]);
  assert.deepEqual(timeline.frames.at(-1).hit, { node: 9, on: "start" });
  assert.equal(timeline.profile[0].calls, 4);
  assert.deepEqual(JSON.parse(writeRecording(timeline)), JSON.parse(sample));
});

test("a recording opens alike with a byte-order mark, CRLF or UTF-16", async () => {
  const expected = writeRecording(await read(sample));
  const wide = () => Buffer.from(`\ufeff${sample}`, "utf16le");
  for (const form of [
    `\ufeff${sample}`,
    sample.replaceAll("\n", "\r\n"),
    wide(),
    wide().swap16(),
  ]) {
    assert.equal(writeRecording(await read(form)), expected);
  }
});

test("a long timeline drops its oldest frames, and what is left still saves and opens", async () => {
  const timeline = await read(sample);
  for (let tick = 5; tick < 21_000; tick++) {
    const board = [{ level: 0, key: "hp", text: String(tick) }];
    const tables = [{ table: 1, rows: [{ key: tick > 5 ? "coins" : "map", text: String(tick) }] }];
    timeline.add({ records: [{ type: "tick", value: tick, number: tick / 10 }], board, tables });
    timeline.trim();
  }
  assert.equal(timeline.frames.length, 20_000);
  const opened = await read(writeRecording(timeline));
  for (const index of [19_999, 0, 7000]) {
    assert.deepEqual(state(opened.at(index)), state(timeline.at(timeline.first + index)));
  }
  const { board, tables } = opened.at(0);
  const rows = [...tables.get(1).rows.values()].map(({ key, text }) => `${key} ${text}`);
  assert.deepEqual(rows, ["map 5", "coins 1000"]);
  assert.deepEqual([board.get("0 hp").text, board.get("0 arrows").text], ["1000", "2"]);
});

test("a damaged, foreign or later file is refused, with its name and the fault", async () => {
  for (const [contents, message] of [
    ["", /is empty/],
    [sample.slice(0, -20), /is damaged, or is not a recording/],
    [Buffer.from([0x89, 0x50, 0x4e, 0x47]), /is damaged, or is not a recording/],
    ["null", /is not a recording/],
    [altered((data) => (data.version = 2)), /version 2; open it with a later Tickwood/],
    [altered((data) => (data.frames = [])), /does not begin with a tree/],
    [altered((data) => (data.frames[0].outline[1].parent = 2)), /frame 1, entry 2 of `outline`/],
    [altered((data) => data.frames[0].outline[1].children.push(1)), /entry 2 of `outline`/],
    [altered((data) => (data.frames[1].records[1].node = 99)), /frame 2, entry 2 of `records`/],
    [altered((data) => data.frames[0].statuses.pop()), /one entry for each node/],
    [altered((data) => (data.frames[0].tables = [{ table: 1, rows: [7] }])), /entry 1 of `rows`/],
    [altered((data) => (data.profile[0].node = 0)), /entry 1 of `profile`/],
  ]) {
    await assert.rejects(read(contents), (error) => {
      assert.match(error.message, /^run\.json /);
      assert.match(error.message, message);
      return true;
    });
  }
});

test("a reload keeps the agent that is shown, even before its first frame has come", async () => {
  const items = new Map();
  globalThis.sessionStorage = {
    setItem: (key, text) => items.set(key, text),
    getItem: (key) => items.get(key),
    removeItem: (key) => items.delete(key),
  };
  const earlier = await read(sample);
  keep([
    { id: 1, timeline: earlier },
    { id: 2, timeline: new Timeline("guard 2") },
  ]);
  const [first, second] = recall();
  assert.deepEqual(state(first.timeline.at(earlier.last)), state(earlier.at(earlier.last)));
  assert.deepEqual([second.id, second.timeline.agent], [2, "guard 2"]);
});
