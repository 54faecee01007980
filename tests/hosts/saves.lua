-- Usage: saves.lua FILE...
-- With one file, writes a world's save there. With more, opens each, whichever Lua wrote it.
local helpers = require("save.helpers")
local samples = require("save.samples")
local spec = require("support.spec")

if not arg[2] then
  local file = assert(io.open(arg[1], "wb"))
  assert(file:write(samples.play():Save(helpers.codec)))
  assert(file:close())
  return
end

local function describe(agents)
  local seen = {}
  for index, agent in ipairs(agents) do
    seen[index] = { agent:Running(), agent.blackboard.work }
  end
  return seen
end

local _, played = samples.play()
for _, path in ipairs(arg) do
  local world, agents = samples.spawn()
  world:Restore(assert(io.open(path, "rb")):read("*a"), helpers.codec)
  local bag = agents[1].blackboard.bag
  assert(bag.itself == bag and bag.foe == helpers.entity(7), path)
  spec.equal({ bag[1], bag[2], agents[1].blackboard.motto }, { "rope", 2, "a\0\255" }, path)
  spec.equal(describe(agents), describe(played), path)
  for _ = 1, 60 do
    world:Tick(0.5)
  end
end
