-- Run with: tickwood test patrol_test.lua
local new_sentry = require("patrol_actor")
local testing = require("tickwood.testing")
local tree = require("patrol")

local function start()
  local sentry, values = new_sentry()
  return testing.Start(tree, { actor = sentry, blackboard = values }), sentry
end

do -- It rests at each post, and then walks to the next.
  local run, sentry = start()
  run:Until("rest")
  assert(sentry.x == 3)
  run:Until("rest")
  assert(sentry.x == 0)
  run:AssertOrder("walk", "rest", "next post", "walk"):AssertNotRan("look")
end

do -- A noise stops it for three seconds.
  local run, sentry = start()
  run:Tick():Send("noise", 10):Tick():AssertHalted("walk")
  assert(sentry.facing == 10)
  run:Advance(2):AssertRunning("look")
  run:Advance(2):AssertRunning("walk")
end
