-- The Village workload: a crowd that mostly waits.
local bt = require("tickwood")

local village = {}

local DT = 1 / 60

-- Returns the nanoseconds for each agent in each frame, and the counts of alarms and steps.
-- `route` is "world" or "each".
function village.run(route, count, frames)
  local alarms, steps = 0, 0
  local alarm = bt.Do(function(_, bb)
    alarms, bb.noise = alarms + 1, 0
  end)
  local step = bt.Do(function()
    steps = steps + 1
  end)
  local tree = bt.ReactiveSelector()
    :Add(alarm:When("noise > 50"))
    :Add(bt.Sequencer():Add(bt.Wait({ 4, 6 }), step))

  local world = route == "world" and bt.World() or nil
  local agents = {}
  for i = 1, count do
    local options = { seed = i }
    agents[i] = world and world:Spawn(tree, nil, options) or tree:Spawn(nil, options)
    agents[i].blackboard.noise = 0
  end

  local total = 0
  for frame = 0, frames - 1 do
    for i = 1 + frame % 1000, count, 1000 do
      agents[i].blackboard.noise = 60
    end
    local began = os.clock()
    if world then
      world:Tick(DT)
    else
      for i = 1, count do
        agents[i]:Tick(DT)
      end
    end
    total = total + os.clock() - began
  end
  return total * 1e9 / (count * frames), ("%d alarms, %d steps"):format(alarms, steps)
end

return village
