-- Run with: tickwood test chase_test.lua
local new_wolf = require("chase_actor")
local testing = require("tickwood.testing")
local tree = require("chase")

local function start()
  local wolf, values = new_wolf()
  return testing.Start(tree, { actor = wolf, blackboard = values, dt = 0.1 }), wolf
end

do -- It ignores prey that is far off.
  local run, wolf = start()
  wolf.prey.x = 50
  run:Advance(5):AssertRunning("rest"):AssertNotRan("chase")
end

do -- It runs its prey down, and bites every two seconds.
  local run, wolf = start()
  run:Until("bite"):Advance(4):AssertOrder("chase", "bite"):AssertRan("bite", 3)
  assert(wolf.prey.hp == 70)
end

do -- When hurt it breaks off the chase, and flees until it is safe.
  local run, wolf = start()
  run:Tick().blackboard.hp = 10
  run:Tick():AssertHalted("chase"):AssertRunning("flee"):Until("rest")
  assert(wolf:distance_to_prey() >= 20)
end
