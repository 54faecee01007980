-- The guards of main.c, which passes in its leaves and its entities and gets a world back.
local bt = require("tickwood")
local leaves, guards = ...

local world = bt.World({ blackboard = { sight = 4 } })
world.blackboard:Watch("lamps_lit", function(lit)
  print(lit and "the lamps are lit" or "it is dark")
end)

local function raise_alarm()
  print(bt.Self().name .. " raises the alarm")
  world.blackboard.alarm = true
end

local function arrest()
  world.blackboard.captor = bt.Self().name
end

local guard = bt.Selector("guard")
  :Add(bt.Sequencer("hunt"):When("alarm"):Add(leaves.chase_thief, bt.Do(arrest)))
  :Add(bt.Sequencer("watch"):When("lamps_lit"):Add(leaves.sees_thief, bt.Do(raise_alarm)))

for _, each in ipairs(guards) do
  world:Spawn(guard, each.entity, { name = each.name })
end
return world
