-- Needs scored by utility, inside a state machine of day and night. One tick is an hour.
local bt = require("tickwood")

local function activity(name, need, relief)
  return bt.Action(name, {
    start = function(_, bb)
      bb.busy_with = name
      print(("%02d:00 %-6s hunger %2d, boredom %2d"):format(bb.hour, name, bb.hunger, bb.boredom))
    end,
    tick = function(_, bb)
      if need then
        bb[need] = math.max(0, bb[need] - relief)
      end
      return bt.RUNNING
    end,
  })
end

-- The bonus for the present activity keeps the villager from dithering between two close scores.
local day = bt.PrioritySelector("day", { reactive = true })
  :Add(activity("work"):Priority(12))
  :Add(activity("eat", "hunger", 10):Priority("hunger + (busy_with == 'eat' and 5 or 0)"))
  :Add(activity("chat", "boredom", 7):Priority("boredom + (busy_with == 'chat' and 5 or 0)"))

local life = bt.StateMachine("life")
  :State("night", activity("sleep", "boredom", 7))
  :State("day", day)
  :Transition("night", "day", "hour >= 6 and hour < 22")
  :Transition("day", "night", "hour >= 22")

local villager = bt.Service(1, function(_, bb)
  bb.hunger, bb.boredom = bb.hunger + 2, bb.boredom + 2
end):Add(life)

local world = bt.World()
world:Spawn(villager, nil, { blackboard = { hunger = 4, boredom = 0 } })
for hour = 0, 23 do
  world.blackboard.hour = hour
  world:Tick()
end
