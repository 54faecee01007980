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
  spec.equal(folder:run("tickwood test a.lua"), "a.lua: passed\n")
end)

shell.test("replay refuses a file that is missing or is no recording", function(folder)
  folder:write("tree.json", "{}")
  folder:refuses("tickwood replay tree.json", 1, "tree.json is not a recording")
  folder:refuses("tickwood replay none.json", 1, "cannot open none.json")
end, { "tickwood.http", "tickwood.json" })
