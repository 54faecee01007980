-- Run with: tickwood test boss_test.lua
local new_boss = require("boss_actor")
local testing = require("tickwood.testing")
local tree = require("boss")

local function start(hp)
  local boss, values = new_boss()
  boss.quiet, values.hp = true, hp
  return testing.Start(tree, { actor = boss, blackboard = values, seed = 7 }), boss
end

do -- Above half health it has only its ordinary attacks.
  start(51):Tick(100):AssertNotRan("special"):AssertRan("ordinary", 100)
end

do -- At half health it gives a turn's warning, and then smashes.
  local run, boss = start(50)
  run:Until("wind up"):AssertNotRan("smash")
  local before = boss.dealt
  run:Tick():AssertRan("smash", 1)
  assert(boss.dealt == before + 40)
end

do -- It heals only once.
  local run = start(10)
  assert(run:Tick().blackboard.hp == 40)
  run.blackboard.hp = 10
  run:Tick(20):AssertRan("heal", 1)
end
