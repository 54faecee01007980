-- The Colony workload, which shares little with Guard: a state machine over a utility selector,
-- with a service, timers, chance, events, hooked actions and coroutines.
local bt = require("tickwood")

local colony = {}

local DT = 1 / 30

local function count_as(job)
  return function(worker)
    worker.done = (worker.done * 31 + job) % 1000003
  end
end

local function chore(job, ticks)
  return bt.Action({
    start = function(worker)
      worker.left = ticks
    end,
    tick = function(worker)
      worker.left = worker.left - 1
      return worker.left <= 0 or bt.RUNNING
    end,
    stop = count_as(job),
  })
end

local haul = bt.Coroutine(function(worker)
  for _ = 1, 3 do
    bt.Sleep({ 0.2, 0.6 })
    count_as(1)(worker)
  end
end)

local needs = bt.PrioritySelector({ reactive = true })
  :Add(bt.Sequencer():Add(chore(2, 20), bt.Set("hunger", 0)):Priority("hunger"))
  :Add(
    bt.RandomSelector()
      :Add(haul:Weight(3))
      :Add(bt.Cooldown(4):Add(bt.Timeout(1):Add(chore(3, 45))))
      :Add(bt.Parallel():Add(chore(4, 10), bt.Wait({ 0.1, 1 })))
      :Priority(5)
  )

local function grow_hungry(_, bb, dt)
  bb.hunger = bb.hunger + dt
end

local tree = bt.StateMachine()
  :State("day", bt.Service(0.5, grow_hungry):Add(needs))
  :State("night", bt.Sequencer():Add(bt.Wait({ 1, 3 }), bt.Do(count_as(5)):Chance(0.5)))
  :State("raid", bt.Race():Add(chore(6, 30), bt.WaitFor("clear")))
  :Transition("*", "raid", bt.Received("raid"))
  :Transition("day", "night", "dark")
  :Transition("night", "day", "not dark")
  :OnSuccess("raid", "day")

-- Returns the nanoseconds for each agent in each frame, and a checksum of all that was done.
function colony.run(shortcuts, count, frames)
  local world, workers, total = bt.World({ seed = 1 }), {}, 0
  for i = 1, count do
    workers[i] = { done = 0, left = 0 }
    world:Spawn(tree, workers[i], { blackboard = { hunger = i % 5 }, shortcuts = shortcuts })
  end
  for frame = 1, frames do
    local began = os.clock()
    world.blackboard.dark = frame % 300 >= 200
    if frame % 250 == 100 or frame % 250 == 120 then
      world:Send(frame % 250 == 100 and "raid" or "clear")
    end
    world:Tick(DT)
    total = total + os.clock() - began
  end
  local sum = 0
  for _, worker in ipairs(workers) do
    sum = (sum * 31 + worker.done) % 1000000007
  end
  return total * 1e9 / (count * frames), sum
end

return colony
