-- A wolf that chases its prey, and flees when it is hurt.
local bt = require("tickwood")

local flee = bt.Action("flee", function(wolf, _bb, dt)
  wolf:run_from_prey(dt)
  return bt.RUNNING
end)

local bite = bt.Do("bite", function(wolf)
  wolf:bite()
end)

local chase = bt.Action("chase", function(wolf, _bb, dt)
  wolf:run_to_prey(dt)
  return bt.RUNNING
end)

-- Earlier branches come first, and each While halts its branch as soon as it stops holding.
local choose = bt.ReactiveSelector("wolf")
  :Add(flee:While("hp < 25 and distance < 20"))
  :Add(bt.Cooldown(2):Add(bite):When("distance <= 1"))
  :Add(chase:While("hp >= 25 and distance <= 10"))
  :Add(bt.Idle():Name("rest"))

-- The senses write to the blackboard, and the conditions above only read it.
local function sense(wolf, bb)
  bb.distance = wolf:distance_to_prey()
end

return bt.Service(0, sense):Name("sense"):Add(choose)
