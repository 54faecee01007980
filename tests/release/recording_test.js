import assert from "node:assert/strict";
import { Blob } from "node:buffer";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readRecording } from "../../web/src/debugger/recording.js";

test("the recording of 0.1.0 opens whole", async () => {
  const text = readFileSync(new URL("0.1.0/version-1.recording.json", import.meta.url), "utf8");
  const timeline = await readRecording(new Blob([text]), "run.json");
  const seen = (position) => {
    const { outline, statuses, board } = timeline.at(position);
    const running = outline.filter((_, index) => statuses[index] === "running");
    return [running.at(-1)?.label, board.get("0 distance").text, board.get("0 arrows").text];
  };
  assert.equal(timeline.agent, "guard 1");
  assert.equal(timeline.frames.length, JSON.parse(text).frames.length);
  assert.deepEqual(seen(2), ["walk", "40", "3"]);
  assert.deepEqual(seen(timeline.last), ["chase", "9.25", "2"]);
  assert.equal(timeline.profile[0].calls, 4);
});
