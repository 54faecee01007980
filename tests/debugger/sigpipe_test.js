// Not among the Lua tests, because LuaSocket makes its process ignore SIGPIPE.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { startGame } from "./process.js";

test("writing to a browser that has gone does not end the game", async () => {
  const { game, url } = await startGame("markup");
  try {
    // Stopped, the game finds each connection closed when it comes to answer, and with so many
    // requests unread, it learns of that by writing.
    game.kill("SIGSTOP");
    for (let count = 0; count < 10; count++) {
      const socket = connect(Number(url.port), url.hostname);
      const request = `GET ${url.pathname}page.js HTTP/1.1\r\nHost: ${url.host}\r\n\r\n`;
      socket.write(request.repeat(400), () => socket.destroy());
      await once(socket, "close");
    }
    game.kill("SIGCONT");
    for (let count = 0; count < 3; count++) {
      assert.match(await (await fetch(url)).text(), /Tickwood/);
    }
  } finally {
    game.kill("SIGKILL");
  }
});
