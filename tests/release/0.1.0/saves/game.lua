-- The game that these saves were made from.
local bt = require("tickwood")

local samples = {}

local Entity, entities = {}, {}

function samples.entity(id)
  entities[id] = entities[id] or setmetatable({ id = id }, Entity)
  return entities[id]
end

samples.codec = {
  decode = function(data)
    return samples.entity(data.entity)
  end,
}

local function work(log, bb)
  local draw = bt.Self():Random(6)
  log[#log + 1] = draw
  bb.work = (bb.work or 0) + 1
  return draw > 2 and bt.RUNNING or draw == 1
end

local function haul(name)
  return bt.Action(name, {
    start = function()
      return { loads = 0 }
    end,
    resume = function() end,
    tick = function(log, bb, _, state)
      state.loads = state.loads + 1
      log[#log + 1] = state.loads
      return work(log, bb)
    end,
  })
end

local tree = bt.Parallel("sample")
for _, branch in ipairs({
  bt.Sequencer("day", { resume_after_failure = true, work, haul("haul"), bt.Wait({ 1, 2 }) }),
  bt.Selector({ bt.Cooldown(3):Add(work), bt.Limiter(2):Add(work), bt.Delay(1):Add(work) }),
  bt.RandomSequencer({ haul("one"), haul("two"), haul("three") }),
  bt.RandomSelector({ work, work }),
  bt.PrioritySelector({ haul("low"):Priority(1), haul("high"):Priority(2) }),
  bt.OnOffSelector({ bt.Retry(3):Add(work), bt.Timeout(2):Add(work) }),
  bt.Race({ bt.Repeater(2):Add(work), bt.Wait(4) }),
  bt.Scope({ foe = "target" }):Add(bt.LoopSequencer({ work, bt.Compute("seen", "foe") })),
  haul("lucky"):Chance(0.8, 5):PauseWhile("stunned"),
  bt.Service(2, work):Add(bt.ForEach("posts", "post"):Add(work)),
  bt.StateMachine()
    :State("calm", work)
    :State("alert", bt.WaitFor("bell", "note"))
    :OnSuccess("calm", "alert")
    :OnSuccess("alert", "calm"),
  bt.Coroutine("sleeper", function()
    bt.Sleep(1000)
  end),
}) do
  tree:Add(bt.Repeater():Add(branch))
end

-- A world as the game spawns it, and its agents.
function samples.spawn()
  local world, pair = bt.World({ seed = 11, blackboard = { posts = { 1, 2, 3 } } }), bt.Blackboard()
  local squad = bt.Blackboard({}, world.blackboard)
  pair:SetParent(squad)
  return world,
    {
      world:Spawn(tree, {}, { name = "ann", parent = squad }),
      world:Spawn(tree, {}, { interval = 1.25 }),
      world:Spawn(tree, {}, { blackboard = pair }),
      world:Spawn(bt.Wait(30), {}, { blackboard = pair }),
    }
end

-- The same, at the moment of the saves.
function samples.play()
  local world, agents = samples.spawn()
  local bb, bag = agents[1].blackboard, { "rope", 2, false, weight = 0.1, foe = samples.entity(7) }
  bag.itself = bag
  bb.bag, bb.target, bb.motto, bb:Parent().bag = bag, samples.entity(7), "a\0\255", bag
  for frame = 1, 21 do
    world.blackboard.stunned = frame % 7 == 0
    world:Tick(1 / 3, { max_agents = frame > 19 and 3 or nil })
  end
  world:Send("bell", { rung = 2 })
  return world, agents
end

return samples
