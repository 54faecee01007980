-- tickwood test --coverage, and what tickwood replay refuses.
local shell = require("tools.shell")
local spec = require("support.spec")

local TREE = [[
local bt = require("tickwood")
return function()
  return bt.ReactiveSelector("guard"):Add(
    bt.Sequencer("flee"):When("hp < 25"):Add(bt.Wait(1):Name("run"), bt.Idle():Name("hide")),
    bt.Idle():Name("fight"):When("foe"),
    bt.Idle():Name("stand")
  )
end
]]

shell.test("coverage lists the branches that no script's agent started", function(folder)
  folder:write("guard.lua", TREE)
  folder:write(
    "a.lua",
    'require("tickwood.testing").Start(require("guard")(), { blackboard = { hp = 90 } }):Tick()'
  )
  folder:write(
    "b.lua",
    [[
    local world, tree = require("tickwood").World(), require("guard")()
    for index = 1, 200 do
      world:Spawn(tree, nil, { blackboard = { hp = 90, foe = index == 200 } })
    end
    world:Tick(1)]]
  )
  spec.contains(folder:run("tickwood test --coverage a.lua"), "guard/fight never ran", "2 of 6")
  local out = folder:run("tickwood test --coverage a.lua b.lua")
  spec.contains(
    out,
    "guard.lua:4: guard/flee never ran, nor the 2 nodes below it\ncoverage: 3 of 6"
  )
  assert(not out:find("did not fit"), out)
  spec.equal(folder:run("tickwood test a.lua"), "a.lua: passed\n")
end)

shell.test("coverage counts no stand-in", function(folder)
  folder:write("guard.lua", TREE)
  folder:write(
    "a.lua",
    [[
    local testing, tree = require("tickwood.testing"), require("guard")()
    testing.Start(tree, { blackboard = { hp = 1 }, replace = { run = true, stand = false } }):Tick()
    testing.Start(tree, { blackboard = { hp = 90 } }):Tick()]]
  )
  local out = folder:run("tickwood test --coverage a.lua")
  spec.contains(out, "guard/flee/run never ran", "guard/fight never ran", "4 of 6")
end)

shell.test("coverage goes by statuses when a tick does not fit its trace", function(folder)
  folder:write(
    "a.lua",
    [[
    local bt = require("tickwood")
    local tree = bt.Sequencer("long")
    for _ = 1, 40 do
      tree:Add(bt.Succeed())
    end
    local agent = tree:Add(bt.Idle(), bt.Idle():Name("last")):Spawn()
    agent:Trace({ capacity = 16 })
    agent:Tick()]]
  )
  local out = folder:run("tickwood test --coverage a.lua")
  spec.contains(out, "long/last never ran\n1 tick did not fit the trace", "42 of 43")
end)

shell.test("replay refuses a file that is missing or is no recording", function(folder)
  folder:write("tree.json", "{}")
  folder:refuses("tickwood replay tree.json", 1, "tree.json is not a recording")
  folder:refuses("tickwood replay none.json", 1, "cannot open none.json")
  folder:refuses("tickwood replay tree.json --port 99999", 2, "from 0 to 65535")
end, { "tickwood.http", "tickwood.json" })
