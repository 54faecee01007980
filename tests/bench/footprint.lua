-- What Guard agents weigh, and what their ticks leave behind. Neither depends on the clock.
local bt = require("tickwood")
local guard = require("bench.guard")
local measure = require("bench.measure")

local footprint = {}

-- The bytes for each agent, without its actor or the list that holds it. An agent of the checks
-- form includes the Blackboard that its sensors are written through.
function footprint.bytes(form, route, count)
  local actors, kept = guard.actors(form, count), {}
  local world = route == "world" and bt.World() or nil
  -- The generator and the tree's code are paid for once, and not by each agent.
  guard.run(form, route, 100, 200)
  for i = 1, count do
    kept[i] = false
  end
  measure.collect()
  local before = measure.bytes()
  for i = 1, count do
    kept[i] = guard.spawn(form, actors[i], world)
    if form == "checks" then
      kept[i].blackboard.hp = 99
    end
    kept[i]:Tick()
  end
  -- A world that runs generated code has lists for it.
  for _ = 1, world and 4 or 0 do
    world:Tick()
  end
  measure.collect()
  return (measure.bytes() - before) / #kept, actors, world
end

-- The bytes allocated in 100 frames of 100 agents, once they have settled.
function footprint.garbage(form, route)
  local crowd = guard.crowd(form, route, 100)
  local function frames()
    local before = measure.bytes()
    for _ = 1, 100 do
      crowd.sense()
      crowd.tick()
    end
    return measure.bytes() - before
  end
  -- Long enough for the tree to get all of its code.
  for _ = 1, 5 do
    frames()
  end
  -- LuaJIT's compiler allocates too, at times of its own choosing.
  local compiler = rawget(_G, "jit")
  if compiler then
    compiler.off()
    compiler.flush()
  end
  measure.collect()
  collectgarbage("stop")
  frames()
  local garbage = frames()
  collectgarbage("restart")
  if compiler then
    compiler.on()
  end
  return garbage
end

return footprint
